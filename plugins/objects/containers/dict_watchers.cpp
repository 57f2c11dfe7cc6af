// Who watches which names. Few dicts have watchers, so their lists lie in a table on the side.
#include <unordered_map>

#include "containers/dict.h"

namespace krait {
namespace {

// By the name's hash, so no name is kept alive. A collision only makes for a needless notice.
using WatchersByHash = std::unordered_map<int64_t, Watcher*>;

// Never destroyed, since dicts may be freed as the process exits.
auto& watched_dicts = *new std::unordered_map<const Dict*, WatchersByHash>;

}  // namespace

bool watch_name(Dict& dict, Value name, Watcher& watcher) {
  if (!dict.has_only_str_keys) {
    return false;
  }
  try {
    WatchersByHash& lists = watched_dicts[&dict];
    dict.has_watchers = true;
    Watcher*& first = lists[str_hash(name.as<Str>())];
    if (first == nullptr) {
      dict.version = 0;  // a cache may be writing straight to the name's entry
    }
    watcher.leave();
    watcher.join(first);
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

bool is_name_watched(const Dict& dict, Value name) {
  if (!dict.has_watchers) {
    return false;
  }
  const WatchersByHash& lists = watched_dicts.at(&dict);
  const auto found = lists.find(str_hash(name.as<Str>()));
  return found != lists.end() && found->second != nullptr;
}

void notify_watchers_of_key(Dict& dict, Value key) {
  WatchersByHash& lists = watched_dicts.at(&dict);
  if (!key.is_exact<Str>()) {
    for (auto& [hash, first] : lists) {
      notify_watchers(first);
    }
    lists.clear();
  } else if (const auto found = lists.find(str_hash(key.as<Str>())); found != lists.end()) {
    notify_watchers(found->second);
    lists.erase(found);
  }
  if (lists.empty()) {
    watched_dicts.erase(&dict);
    dict.has_watchers = false;
  }
}

}  // namespace krait

#include "memo.h"

namespace krait::pickle {

void Memo::grow() {
  constexpr size_t kFirstSize = 64;
  constexpr size_t kLarge = 1 << 16;
  const size_t factor = entries_.size() < kLarge ? 4 : 2;
  std::vector<Entry> former(std::max(factor * entries_.size(), kFirstSize));
  former.swap(entries_);
  for (Entry& entry : former) {
    if (entry.object) {
      entries_[index_of(entry.object)] = std::move(entry);
    }
  }
}

Ref Memo::to_dict(Thread& thread) const {
  Ref dict = KR_TRY(make_dict(thread));
  for (const auto& [object, number] : entries_) {
    if (object) {
      const Ref pair = KR_TRY(make_tuple(thread, {KR_TRY(make_int(thread, number)), object}));
      KR_TRY(dict_set(thread, dict, KR_TRY(make_unsigned(thread, object.bits)), pair));
    }
  }
  return dict;
}

Result<Memo> Memo::from_dict(Thread& thread, Value dict) {
  const Ref copy = KR_TRY(copy_memo(thread, dict));
  Memo memo;
  size_t cursor = 0;
  for (Value key, pair; dict_next(copy, &cursor, &key, &pair);) {
    if (!pair.is_tuple() || tuple_items(pair).size() != 2) {
      return raise(thread, TypeError, "'memo' values must be 2-item tuples");
    }
    memo.set(tuple_items(pair)[1], KR_TRY(to_int64(thread, tuple_items(pair)[0])));
  }
  return memo;
}

}  // namespace krait::pickle

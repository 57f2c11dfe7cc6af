// Finding an attribute in a type and its ancestors, through one cache for the whole process.
#include "containers/dict.h"
#include "memory/instances.h"
#include "model.h"
#include "types/hierarchy.h"

namespace krait {
namespace {

struct CacheEntry {
  uint64_t version;
  KrValue name;   // owned, so that no other name can come to have its address
  KrValue value;  // borrowed from the type, which has not changed while it has this version
};

constexpr size_t kCacheSize = 4096;
CacheEntry lookup_cache[kCacheSize];

Value find_among(Items types, Value name) {
  for (const Value ancestor : types) {
    const Value attributes = ancestor.as<Type>().attributes;
    if (const Value found = attributes ? find_name(attributes, name) : Value()) {
      return found;
    }
  }
  return {};
}

// Empty while the type is being made or torn down.
Items mro_of(const Type& type) {
  return type.mro ? type.mro.as<Tuple>().items() : Items();
}

// Types that are yet to be visited, since a chain of subclasses may be of any length.
class Worklist {
 public:
  void add(Type& type) { type.next_pending = std::exchange(first_, &type); }
  Type* take() { return first_ != nullptr ? std::exchange(first_, first_->next_pending) : nullptr; }

 private:
  Type* first_ = nullptr;
};

[[gnu::noinline]] void refill(CacheEntry& entry, Type& type, Value name) {
  entry.version = watched_version(type);
  entry.value = find_among(mro_of(type), name);
  replace(entry.name, name);
}

// Null if the class has died.
Type* find_owner(const Dict& dict) {
  for (std::vector<Type*> pending{&builtin<Object>()}; !pending.empty();) {
    Type* const type = pending.back();
    pending.pop_back();
    if (&type->attributes.as<Dict>() == &dict) {
      return type;
    }
    std::ranges::copy_if(subclasses_of(*type), std::back_inserter(pending),
                         [&](const Type* subclass) { return subclass->base == type; });
  }
  return nullptr;
}

}  // namespace

Value find_in_type(Type& type, Value name) {
  CacheEntry& entry = lookup_cache[(type.version * 37 ^ name.bits >> 4) % kCacheSize];
  if (entry.version != type.version || entry.name.bits != name.bits) [[unlikely]] {
    refill(entry, type, name);
  }
  return entry.value;
}

Value find_after(Type& type, Value start, Value name) {
  const Items mro = mro_of(type);
  const Value* position = std::find(mro.begin(), mro.end(), start);
  return position == mro.end() ? Value() : find_among(mro.from(position - mro.begin() + 1), name);
}

void propagate_changes_to(Type& type) {
  Worklist pending;
  type.is_watched = true;
  pending.add(type);
  while (Type* const next = pending.take()) {
    for (size_t i = 0; i < next->base_links.size(); ++i) {
      Type& base = tuple_items(next->bases)[i].as<Type>();
      SubclassLink& link = next->base_links[i].among_watched;
      link.leave();
      link.join(base.watched_subclasses);
      if (!std::exchange(base.is_watched, true)) {
        pending.add(base);
      }
    }
  }
}

void watch_class(Type& type, Watcher& watcher) {
  watched_version(type);
  watcher.leave();
  watcher.join(type.watchers);
}

void renew_version(Type& type) {
  type.version = ++world().last_version;
  notify_watchers(type.watchers);
}

// Subclasses stop being watched until their next use, so a class attribute that keeps changing
// costs no more for the many subclasses that lie idle.
void invalidate(Type& type) {
  Worklist pending;
  const auto add_if_watched = [&](Type& subclass) {
    if (std::exchange(subclass.is_watched, false)) {
      pending.add(subclass);
    }
  };
  type.is_watched = false;
  pending.add(type);
  for (Type* const foreign : classes_with_foreign_ancestors()) {
    add_if_watched(*foreign);
  }
  while (Type* const next = pending.take()) {
    renew_version(*next);
    next->marks = {};
    while (SubclassLink* const link = next->watched_subclasses) {
      link->leave();
      add_if_watched(*link->subclass);
    }
  }
}

void clear_lookup_cache() {
  for (CacheEntry& entry : lookup_cache) {
    kr_release(std::exchange(entry, {}).name);
  }
}

void note_change_of_class_dict(Dict& dict) {
  Type* const owner = find_owner(dict);
  if (owner == nullptr) {
    dict.is_of_class = false;
    return;
  }
  invalidate(*owner);
  if (owner->has(kHeapType)) {  // a built-in type keeps its operators, which backends take as given
    refresh_specials(*owner);
  }
}

Result<bool> store_in_type(Thread& thread, Type& type, Value name, Value value) {
  const Ref old = find_name(type.attributes, name);
  Dict& dict = type.attributes.as<Dict>();
  const bool was_of_class = std::exchange(dict.is_of_class, false);  // spares a search for `type`
  const bool is_done = value.is_absent() ? static_cast<bool>(dict_pop(thread, dict, name))
                                         : dict_set(thread, dict, name, value).ok();
  dict.is_of_class = was_of_class;
  KR_TRY(Status(is_done));
  if (name == "__del__"_name && has_subclass_layout(type)) {
    type.flags |= kTrackedInstances;  // of a native type, so that they are found at exit
  }
  if (!type.mro && !type.has(kHeapType)) {
    return static_cast<bool>(old);  // it is being defined, and `ready_type` is still to come
  }
  invalidate(type);
  const bool affects_flags = name == "__class__"_name || name == "__instancecheck__"_name;
  if ((name.as<Str>().special != 0 || affects_flags) && type.mro) {
    refresh_specials(type);
  }
  return static_cast<bool>(old);
}

bool is_subtype(Value type, Value base) {
  if (type == base) {
    return true;
  }
  if (type.as<Type>().mro) [[likely]] {
    return has_ancestor(type.as<Type>(), base);
  }
  for (const Type* ancestor = &type.as<Type>(); ancestor != nullptr; ancestor = ancestor->base) {
    if (Value(*ancestor) == base) {
      return true;
    }
  }
  return false;
}

Value type_of(Value value) {
  return class_of(value);
}

Value builtin_type(KrKind kind) {
  return kind == KR_KIND_OTHER ? builtin<Object>() : *world().types[kind];
}

const char* type_name(Value type) {
  return type.as<Type>().display_name;
}

uint32_t type_traits(Value type) {
  return type.as<Type>().flags & (kHeapType - 1);
}

}  // namespace krait

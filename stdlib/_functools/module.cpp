// The module `_functools`: `reduce`, `cmp_to_key` and the wrapper behind `lru_cache`.
#include <algorithm>
#include <limits>
#include <vector>

#include "common.h"

namespace krait::functools {
namespace {

Ref reduce(Thread& thread, Value function, Value iterable, Value initial) {
  const Ref iterator = get_iterator(thread, iterable);
  if (catch_exception(thread, TypeError)) {
    return raise(thread, TypeError, "reduce() arg 2 must support iteration");
  }
  Ref total = initial;
  KR_TRY(iterator);
  while (true) {
    const Ref item = KR_TRY(next_item(thread, iterator));
    if (item.is_absent()) {
      break;
    }
    total = total.is_absent() ? item : KR_TRY(call(thread, function, {total, item}));
    KR_TRY(poll_interrupts(thread));
  }
  if (total.is_absent()) {
    return raise(thread, TypeError, "reduce() of empty iterable with no initial value");
  }
  return total;
}

// ---- cmp_to_key ----

struct Key : Object {
  Ref comparer;
  Ref wrapped;  // Absent in the key function itself

  void traverse(Visitor& visit) { visit(comparer, wrapped); }
};

Ref make_key(Thread& thread, Value comparer, Value wrapped) {
  RefTo<Key> key = KR_TRY(create<Key>(thread));
  key->comparer = comparer;
  key->wrapped = wrapped;
  return key;
}

Ref compare_keys(Thread& thread, KrComparison comparison, Value self, Value other) {
  if (!is_native<Key>(other)) {
    return raise(thread, TypeError, "other argument must be K instance");
  }
  const Ref left = self.as<Key>().wrapped;
  const Ref right = other.as<Key>().wrapped;
  if (left.is_absent() || right.is_absent()) {
    return raise(thread, AttributeError, "object");
  }
  const Ref order = KR_TRY(call(thread, self.as<Key>().comparer, {left, right}));
  return compare(thread, comparison, order, Value::from_small_int(0));
}

void define_key(const ModuleBuilder& module) {
  const TypeBuilder type =
      define_native_type<Key>(module.thread(), "functools.KeyWrapper", nullptr);
  type.special("__call__(self, /, obj)", [](Thread& thread, Key& self, Value wrapped) {
    return make_key(thread, self.comparer, wrapped);
  });
  type.comparisons<compare_keys>();
  type.attribute("__hash__", None);
  type.property(
      "obj", "The value that is compared.", [](Key& self) { return self.wrapped.or_else(None); },
      [](Key& self, Value wrapped) { self.wrapped = wrapped; });
  type.property("__text_signature__", nullptr, [] { return "(obj)"; });
  module.function(
      "cmp_to_key(mycmp)", "Make a key function from a three-way comparison.",
      [](Thread& thread, Value comparer) { return make_key(thread, comparer, Absent); });
}

// ---- lru_cache ----

// A cached result. The cache's dict owns it. It is also in a ring, in order of use, and leaves that
// when it dies, so the ring is sound whatever a key's `__eq__` or a finalizer does to the dict.
struct Link {
  Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() { unlink(); }

  void unlink() {
    older->newer = newer;
    newer->older = older;
    older = newer = this;
  }
  void move_before(Link& other) {
    unlink();
    older = std::exchange(other.older, this);
    older->newer = this;
    newer = &other;
  }

  Link* older = this;
  Link* newer = this;
};

struct Entry : Object, Link {
  Ref key;
  Ref result;

  void traverse(Visitor& visit) { visit(key, result); }
};

struct Cache : ObjectWithDict {
  static constexpr size_t kUnbounded = std::numeric_limits<size_t>::max();

  Ref function;
  Ref info_type;
  Ref entries;  // a dict of Entry
  Link ring;    // its `newer` is the oldest entry
  size_t capacity = kUnbounded;
  bool is_typed = false;
  int64_t hits = 0;
  int64_t misses = 0;

  void traverse(Visitor& visit) { visit(function, info_type, entries); }
};

// A call's arguments as a dict key. A tuple is hashed once, however often the dict is asked.
Ref key_of_call(Thread& thread, const Cache& self, Arguments given) {
  if (!self.is_typed && !given.keywords) {
    const bool is_simple =
        given.size() == 1 && (given[0].is_exact_int() || given[0].has_exact_kind(KR_KIND_STR));
    return is_simple ? Ref(given[0]) : make_tuple(thread, given);
  }
  const Items names = given.keywords ? tuple_items(given.keywords) : Items();
  const Items values(given.data(), given.size() + names.size());
  // No program can pass the first part, so no call of the kind above has this key.
  std::vector<Value> parts{native_type<Entry>, given.keywords ? given.keywords : None};
  for (const Value value : values) {
    parts.push_back(value);
    if (self.is_typed) {
      parts.push_back(type_of(value));
    }
  }
  return make_tuple(thread, parts);
}

Status remember(Thread& thread, Cache& self, Value key, Value result) {
  // A recursive call, or another thread, may have got there first.
  if (!KR_TRY(dict_get(thread, self.entries, key)).is_absent()) {
    return Ok;
  }
  while (dict_size(self.entries) >= self.capacity && self.ring.newer != &self.ring) {
    const RefTo<Entry> oldest = static_cast<Entry&>(*self.ring.newer);
    oldest->unlink();
    KR_TRY(dict_pop(thread, self.entries, oldest->key));
  }
  const RefTo<Entry> entry = KR_TRY(create<Entry>(thread));
  entry->key = key;
  entry->result = result;
  KR_TRY(dict_set(thread, self.entries, key, entry));
  entry->move_before(self.ring);
  return Ok;
}

Ref call_cached(Thread& thread, Cache& self, Arguments given) {
  KR_TRY(check_stack(thread));
  if (self.capacity == 0) {
    ++self.misses;
    return call(thread, self.function, given);
  }
  const Ref key = KR_TRY(key_of_call(thread, self, given));
  KR_TRY(hash_of(thread, key));  // the dict would speak of its key in an error
  if (const Ref found = KR_TRY(dict_get(thread, self.entries, key));
      !found.is_absent() && is_native<Entry>(found)) {
    ++self.hits;
    found.as<Entry>().move_before(self.ring);
    return found.as<Entry>().result;
  }
  ++self.misses;
  Ref result = KR_TRY(call(thread, self.function, given));
  KR_TRY(remember(thread, self, key, result));
  return result;
}

Ref new_cache(Thread& thread, Value cls, Value function, Value capacity, bool is_typed,
              Value info_type) {
  if (!is_callable(function)) {
    return raise(thread, TypeError, "the first argument must be callable");
  }
  RefTo<Cache> self = KR_TRY(create<Cache>(thread, cls));
  self->function = function;
  self->info_type = info_type;
  self->is_typed = is_typed;
  self->entries = KR_TRY(make_dict(thread));
  if (!capacity.is_none()) {
    self->capacity = std::max<int64_t>(KR_TRY(to_int64(thread, capacity)), 0);
  }
  return self;
}

Ref cache_info(Thread& thread, Cache& self) {
  const Ref capacity =
      self.capacity == Cache::kUnbounded ? Ref(None) : KR_TRY(make_unsigned(thread, self.capacity));
  return call(thread, self.info_type,
              {Value::from_small_int(self.hits), Value::from_small_int(self.misses), capacity,
               KR_TRY(make_unsigned(thread, dict_size(self.entries)))});
}

void define_cache(const ModuleBuilder& module) {
  define_native_type<Entry>(module.thread(), "functools._lru_list_elem", nullptr);

  const TypeBuilder type =
      module.type<Cache>("functools._lru_cache_wrapper",
                         "A callable that remembers its latest results.", KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, /, user_function, maxsize, typed, cache_info_type)",
                   named<new_cache>);
  type.special("__call__(self, /, *args, **kwargs)", named<call_cached>);
  type.special("__get__(self, instance, owner=None, /)", named<bind_as_method>);
  type.special("__reduce__(self, /)", [](Thread& thread, Value self) {
    return get_attribute(thread, self, "__qualname__"_name);
  });
  type.special("__copy__(self, /)", [](Value self) { return self; });
  type.special("__deepcopy__(self, memo, /)", [](Value self) { return self; });
  type.method("cache_info(self, /)", "Return the cache's statistics.", named<cache_info>);
  type.method("cache_clear(self, /)", "Forget the results and the statistics.",
              [](Thread& thread, Cache& self) {
                self.hits = self.misses = 0;
                return call_method(thread, "clear"_name, {self.entries});
              });
}

}  // namespace
}  // namespace krait::functools

KRAIT_MODULE(_functools, module) {
  using namespace krait::functools;
  module.attribute("__doc__", "The native part of `functools`.");
  module.function("reduce(function, iterable, /, initial=...)",
                  "Combine the items, from the left, by a function of two arguments.",
                  krait::named<reduce>);
  define_key(module);
  define_cache(module);
  define_partial(module);
}

// collections.deque.
#include "deque.h"

#include <algorithm>
#include <bit>

namespace krait::collections {

void Deque::reallocate() {
  constexpr size_t kFewestSlots = 8;
  const size_t wanted = std::max(std::bit_ceil(2 * size), kFewestSlots);
  if (wanted == slots.size()) {
    return;
  }
  RefVector moved(wanted);
  for (size_t i = 0; i < size; ++i) {
    moved[i] = std::move((*this)[i]);
  }
  slots = std::move(moved);
  head = 0;
}

namespace {

void append(Deque& self, Value item) {
  self.push_back(item);
  if (self.size > self.max_size) {
    self.pop_front();
  }
}

void append_left(Deque& self, Value item) {
  self.push_front(item);
  if (self.size > self.max_size) {
    self.pop_back();
  }
}

template <Ref (Deque::*kPop)()>
Ref pop(Thread& thread, Deque& self) {
  return self.size == 0 ? raise(thread, IndexError, "pop from an empty deque") : (self.*kPop)();
}

// The deque is empty before the first item is released.
void clear(Deque& self) {
  ++self.version;
  self.size = 0;
  RefVector().swap(self.slots);
}

template <void (*kAppend)(Deque&, Value)>
Status extend(Thread& thread, Deque& self, Value iterable) {
  const Ref source = iterable == self ? KR_TRY(to_tuple(thread, self)) : Ref(iterable);
  return for_each(thread, source, [&](Value item) {
    kAppend(self, item);
    return Ok;
  });
}

Status initialize(Thread& thread, Deque& self, Value iterable, Value max_size) {
  size_t limit = Deque::kUnbounded;
  if (!max_size.is_absent_or_none()) {
    if (!max_size.is_int()) {
      return raise(thread, TypeError, "an integer is required");
    }
    limit = KR_TRY(to_int64(thread, max_size));
    if (limit > INT64_MAX) {
      return raise(thread, ValueError, "maxlen must be non-negative");
    }
  }
  self.max_size = limit;
  clear(self);
  return iterable.is_absent() ? Ok : extend<append>(thread, self, iterable);
}

Ref max_size_of(Thread& thread, Deque& self) {
  return self.max_size == Deque::kUnbounded ? Ref(None) : make_unsigned(thread, self.max_size);
}

Ref copy(Thread& thread, Deque& self) {
  const Ref limit = KR_TRY(max_size_of(thread, self));
  Ref result = KR_TRY(limit.is_none() ? call(thread, type_of(self), {self})
                                      : call(thread, type_of(self), {self, limit}));
  if (!is_native<Deque>(result)) {
    return raise(thread, TypeError, "{!t}() must return a deque, not {!t}", Value(self), result);
  }
  return result;
}

void rotate(Deque& self, std::optional<int64_t> given) {
  if (self.size <= 1) {
    return;
  }
  const auto size = static_cast<int64_t>(self.size);
  const int64_t right = (given.value_or(1) % size + size) % size;
  for (int64_t i = 0; i < std::min(right, size - right); ++i) {
    right <= size - right ? self.push_front(self.pop_back()) : self.push_back(self.pop_front());
  }
  ++self.version;
}

void reverse(Deque& self) {
  for (size_t i = 0; i < self.size / 2; ++i) {
    std::swap(self[i].bits, self[self.size - 1 - i].bits);
  }
  ++self.version;
}

// Shifts whichever side is shorter.
Ref take_out(Deque& self, size_t index) {
  if (index < self.size / 2) {
    for (; index > 0; --index) {
      std::swap(self[index].bits, self[index - 1].bits);
    }
    return self.pop_front();
  }
  for (; index + 1 < self.size; ++index) {
    std::swap(self[index].bits, self[index + 1].bits);
  }
  return self.pop_back();
}

Status insert(Thread& thread, Deque& self, int64_t given, Value item) {
  if (self.size >= self.max_size) {
    return raise(thread, IndexError, "deque already at its maximum size");
  }
  const auto size = static_cast<int64_t>(self.size);
  const size_t index = std::clamp<int64_t>(given < 0 ? given + size : given, 0, size);
  if (index < self.size / 2) {
    self.push_front(item);
    for (size_t i = 0; i < index; ++i) {
      std::swap(self[i].bits, self[i + 1].bits);
    }
    return Ok;
  }
  self.push_back(item);
  for (size_t i = self.size - 1; i > index; --i) {
    std::swap(self[i].bits, self[i - 1].bits);
  }
  return Ok;
}

// -1 if there is none. `mutation` is raised if a comparison changes the deque.
Result<int64_t> find(Thread& thread, Deque& self, Value value, size_t start, size_t stop,
                     KrBuiltinException mutation = RuntimeError) {
  const uint64_t version = self.version;
  for (size_t i = start; i < std::min(stop, self.size); ++i) {
    const bool is_equal = KR_TRY(equals(thread, Ref(self[i]), value));
    if (self.version != version) {
      return raise_mutated(thread, mutation);
    }
    if (is_equal) {
      return static_cast<int64_t>(i);
    }
  }
  return -1;
}

Result<int64_t> count(Thread& thread, Deque& self, Value value) {
  int64_t total = 0;
  for (int64_t at = -1; (at = KR_TRY(find(thread, self, value, at + 1, SIZE_MAX))) >= 0;) {
    ++total;
  }
  return total;
}

Result<int64_t> index(Thread& thread, Deque& self, Value value, Value start, Value stop) {
  if (start.is_none() || stop.is_none()) {
    return raise(thread, TypeError, "slice indices must be integers or have an __index__ method");
  }
  SliceBounds bounds{};
  const Ref slice = KR_TRY(make_slice(thread, start.or_else(None), stop.or_else(None), None));
  KR_TRY(unpack_slice(thread, slice, &bounds));
  bounds.fit(static_cast<int64_t>(self.size));
  const int64_t found = KR_TRY(find(thread, self, value, bounds.start, bounds.stop));
  if (found < 0) {
    return raise(thread, ValueError, "deque.index(x): x not in deque");
  }
  return found;
}

Status remove(Thread& thread, Deque& self, Value value) {
  const int64_t found = KR_TRY(find(thread, self, value, 0, SIZE_MAX, IndexError));
  if (found < 0) {
    return raise(thread, ValueError, "deque.remove(x): x not in deque");
  }
  take_out(self, found);
  return Ok;
}

Result<bool> is_index(Thread& thread, Value value) {
  return value.is_int() ||
         !KR_TRY(find_special_method(thread, value, "__index__"_name)).is_absent();
}

Result<size_t> position_of(Thread& thread, Deque& self, Value key) {
  if (!KR_TRY(is_index(thread, key))) {
    return raise(thread, TypeError, "sequence index must be integer, not '{!t}'", key);
  }
  Result<int64_t> index = key.is_small_int() ? key.small_int() : to_int64(thread, key);
  if (!index.ok() && catch_exception(thread, OverflowError)) {
    return raise(thread, IndexError, "cannot fit '{!t}' into an index-sized integer", key);
  }
  const size_t position = KR_TRY(index) < 0 ? self.size + index.value() : index.value();
  if (position >= self.size) {
    return raise(thread, IndexError, "deque index out of range");
  }
  return position;
}

// A `value` of Absent deletes.
Status set(Thread& thread, Deque& self, Value key, Value value) {
  const size_t position = KR_TRY(position_of(thread, self, key));
  if (value.is_absent()) {
    take_out(self, position);
  } else {
    self[position] = value;
  }
  return Ok;
}

Ref extend_in_place(Thread& thread, Deque& self, Value iterable) {
  KR_TRY(extend<append>(thread, self, iterable));
  return self;
}

Ref concatenate(Thread& thread, Deque& self, Value other) {
  if (!is_native<Deque>(other)) {
    return raise(thread, TypeError, "can only concatenate deque (not \"{!t}\") to deque", other);
  }
  return extend_in_place(thread, KR_TRY(copy(thread, self)).as<Deque>(), other);
}

Ref repeat_in_place(Thread& thread, Deque& self, Value count) {
  if (!KR_TRY(is_index(thread, count))) {
    return raise(thread, TypeError, "can't multiply sequence by non-int of type '{!t}'", count);
  }
  size_t times = std::max<int64_t>(KR_TRY(to_int64(thread, count)), 0);
  if (times == 0 || self.size == 0) {
    clear(self);
    return self;
  }
  // Copies that would fall off the other end need not be made.
  times = std::min(times - 1, self.max_size / self.size + (self.max_size != Deque::kUnbounded));
  RefVector items;
  if (times > items.max_size() / 2 / self.size) {
    return no_memory(thread);
  }
  items.reserve(times * self.size);
  for (size_t i = 0; i < times * self.size; ++i) {
    items.push_back(self[i % self.size]);
  }
  for (const Ref& item : items) {
    append(self, item);
  }
  return self;
}

Ref repeat(Thread& thread, Deque& self, Value count) {
  return repeat_in_place(thread, KR_TRY(copy(thread, self)).as<Deque>(), count);
}

Ref compare_deques(Thread& thread, KrComparison comparison, Value left, Value right) {
  if (!is_native<Deque>(right)) {
    return NotImplemented;
  }
  const bool is_equality = comparison == KR_EQUAL || comparison == KR_NOT_EQUAL;
  if (is_equality && (left == right || left.as<Deque>().size != right.as<Deque>().size)) {
    return Value::from_bool((left == right) == (comparison == KR_EQUAL));
  }
  const Ref lefts = KR_TRY(get_iterator(thread, left));
  const Ref rights = KR_TRY(get_iterator(thread, right));
  while (true) {
    const Ref first = KR_TRY(next_item(thread, lefts));
    const Ref second = KR_TRY(next_item(thread, rights));
    if (first.is_absent() || second.is_absent()) {
      return Value::from_bool(holds(comparison, !first.is_absent(), !second.is_absent()));
    }
    if (!KR_TRY(equals(thread, first, second))) {
      return Value::from_bool(
          KR_TRY(is_true(thread, KR_TRY(compare(thread, comparison, first, second)))));
    }
  }
}

Ref represent(Thread& thread, Deque& self) {
  return guarded_repr(thread, self, "[...]"_name, [&]() -> Ref {
    const Ref name = KR_TRY(get_attribute(thread, type_of(self), "__name__"_name));
    const Ref items = KR_TRY(call(thread, builtin_type(KR_KIND_LIST), {self}));
    return self.max_size == Deque::kUnbounded
               ? format(thread, "{}({!r})", name, items)
               : format(thread, "{}({!r}, maxlen={})", name, items, self.max_size);
  });
}

Ref reduce(Thread& thread, Deque& self) {
  const Ref state = KR_TRY(call_method(thread, "__getstate__"_name, {self}));
  const Ref limit = KR_TRY(max_size_of(thread, self));
  const Ref empty = KR_TRY(make_tuple(thread, {}));
  const Ref arguments = limit.is_none() ? empty : KR_TRY(make_tuple(thread, {empty, limit}));
  const Ref items = KR_TRY(get_iterator(thread, self));
  return make_tuple(thread, {type_of(self), arguments, state, items});
}

void define_operators(const TypeBuilder& type) {
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<Deque>(thread, cls); });
  type.special("__init__(self, /, iterable=(), maxlen=None)", named<initialize>);
  type.special("__repr__(self, /)", named<represent>);
  type.special("__len__(self, /)", [](Deque& self) { return self.size; });
  type.special("__getitem__(self, key, /)", [](Thread& thread, Deque& self, Value key) -> Ref {
    return self[KR_TRY(position_of(thread, self, key))];
  });
  type.special("__setitem__(self, key, value, /)", named<set>);
  type.special("__delitem__(self, key, /)", named<set>);
  type.special("__contains__(self, key, /)",
               [](Thread& thread, Deque& self, Value value) -> Result<bool> {
                 return KR_TRY(find(thread, self, value, 0, SIZE_MAX)) >= 0;
               });
  type.comparisons<compare_deques>();
  type.attribute("__hash__", None);
  type.sequence_operator("__add__(self, value, /)", named<concatenate>);
  type.sequence_operator("__iadd__(self, value, /)", named<extend_in_place>);
  type.sequence_operator("__mul__(self, value, /)", named<repeat>);
  type.sequence_operator("__rmul__(self, value, /)", named<repeat>);
  type.sequence_operator("__imul__(self, value, /)", named<repeat_in_place>);
  type.special("__reduce__(self, /)", named<reduce>);
  type.special("__copy__(self, /)", named<copy>);
  type.special("__sizeof__(self, /)",
               [](Deque& self) { return sizeof self + self.slots.size() * sizeof(Value); });
  type.class_method("__class_getitem__(cls, item, /)", "Return the class with type arguments.",
                    named<make_generic_alias>);
}

}  // namespace

void define_deque(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Deque>(
      "collections.deque",
      "A sequence that grows and shrinks quickly at both ends.\n\n"
      "Once it holds maxlen items, each new one pushes one out at the other end.",
      KR_TYPE_SUBCLASSABLE | KR_TYPE_WEAKLY_REFERABLE | KR_TYPE_SEQUENCE);
  define_operators(type);
  define_deque_iterators(module, type);
  type.property("maxlen", "The most items that it holds, or None.", named<max_size_of>);
  type.method("append(self, item, /)", "Add an item on the right.", named<append>);
  type.method("appendleft(self, item, /)", "Add an item on the left.", named<append_left>);
  type.method("pop(self, /)", "Remove and return the rightmost item.",
              named<pop<&Deque::pop_back>>);
  type.method("popleft(self, /)", "Remove and return the leftmost item.",
              named<pop<&Deque::pop_front>>);
  type.method("extend(self, iterable, /)", "Add each item on the right.", named<extend<append>>);
  type.method("extendleft(self, iterable, /)", "Add each item on the left, which reverses them.",
              named<extend<append_left>>);
  type.method("insert(self, index, value, /)", "Put value before the index.", named<insert>);
  type.method("remove(self, value, /)", "Remove the first item that equals value.", named<remove>);
  type.method("clear(self, /)", "Remove all the items.", named<clear>);
  type.method("copy(self, /)", "Return a shallow copy.", named<copy>);
  type.method("count(self, value, /)", "Return how many items equal value.", named<count>);
  type.method("index(self, value, start=0, stop=sys.maxsize, /)",
              "Return the index of the first item that equals value.", named<index>);
  type.method("reverse(self, /)", "Reverse the items in place.", named<reverse>);
  type.method("rotate(self, n=1, /)", "Move n items from the right end to the left.",
              named<rotate>);
}

}  // namespace krait::collections

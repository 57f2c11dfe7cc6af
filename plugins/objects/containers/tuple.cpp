// tuple: an immutable sequence.
#include <bit>

#include "containers/sequence.h"

namespace krait {
namespace {

Ref construct(Thread& thread, Value cls, Arguments arguments) {
  KR_TRY(refuse_keywords(thread, builtin<Tuple>(), cls, arguments));
  KR_TRY(check_argument_count(thread, "tuple", arguments.size(), 0, 1));
  Ref plain = KR_TRY(to_tuple(thread, arguments.empty() ? world().empty_tuple : arguments[0]));
  if (cls == builtin<Tuple>()) {
    return plain;
  }
  const Items items = tuple_items(plain);
  RefTo<Tuple> tuple = KR_TRY(allocate_as<Tuple>(thread, cls, items.size() * sizeof(Value)));
  tuple->size = items.size();
  copy_retaining(items, tuple->slots());
  return tuple;
}

Ref subscript(Thread& thread, Tuple& self, Value key) {
  if (key.is_exact<Slice>()) {
    SliceBounds bounds{};
    KR_TRY(unpack_slice(thread, key, &bounds));
    return slice_tuple(thread, self, bounds);
  }
  const size_t position = position_of(KR_TRY(to_subscript(thread, key, "tuple")), self.size);
  if (position >= self.size) {
    return raise(thread, IndexError, "tuple index out of range");
  }
  return self.items()[position];
}

Ref concatenate(Thread& thread, Tuple& self, Value other) {
  if (!other.is_tuple()) {
    return raise(thread, TypeError, "can only concatenate tuple (not \"{!t}\") to tuple", other);
  }
  const Items tail = tuple_items(other);
  if (tail.empty() && Value(self).is_exact<Tuple>()) {
    return self;
  }
  if (self.size == 0) {
    return other.is_exact<Tuple>() ? Ref(other) : make_tuple(thread, tail);
  }
  RefTo<Tuple> result = KR_TRY(allocate_raw_tuple(thread, self.size + tail.size()));
  copy_retaining(self.items(), result->slots());
  copy_retaining(tail, result->slots() + self.size);
  return result;
}

Ref repeat(Thread& thread, Tuple& self, Value count) {
  const size_t total =
      KR_TRY(repeated_size(thread, self.size, KR_TRY(to_repetitions(thread, count))));
  if (total == 0) {
    return world().empty_tuple;
  }
  if (total == self.size && Value(self).is_exact<Tuple>()) {
    return self;
  }
  RefTo<Tuple> result = KR_TRY(allocate_raw_tuple(thread, total));
  copy_repeatedly(self.items(), total, result->slots());
  return result;
}

Ref represent(Thread& thread, Tuple& self) {
  return guarded_repr(thread, self, "(...)", [&] {
    return sequence_repr(thread, self, "("_name, self.size == 1 ? ",)"_name : ")"_name);
  });
}

Result<int64_t> hash_method(Thread& thread, Value self) {
  return tuple_hash(thread, self.as<Tuple>());
}

}  // namespace

Ref make_tuple(Thread& thread, Items items) {
  if (items.empty()) {
    return world().empty_tuple;
  }
  RefTo<Tuple> tuple = KR_TRY(allocate_tuple_for(thread, items));
  copy_retaining(items, tuple->slots());
  return tuple;
}

Ref to_tuple(Thread& thread, Value iterable) {
  if (iterable.is_exact<Tuple>()) {
    return iterable;
  }
  if (iterable.is_exact<List>()) {
    return make_tuple(thread, iterable.as<List>().items());
  }
  const Ref list = KR_TRY(make_list(thread, {}));
  // Unlike `list`, this never calls a class's `__len__`, which may run a query.
  const bool has_own_code = class_of(iterable).has(kHeapType);
  KR_TRY(has_own_code ? for_each(thread, iterable,
                                 [&](Value item) { return list_append(thread, list, item); })
                      : list_extend(thread, list, iterable));
  return make_tuple(thread, list.as<List>().items());
}

Items tuple_items(Value tuple) {
  return tuple.as<Tuple>().items();
}

Ref slice_tuple(Thread& thread, Tuple& tuple, SliceBounds bounds) {
  const size_t count = bounds.fit(static_cast<int64_t>(tuple.size));
  if (count == 0) {
    return world().empty_tuple;
  }
  if (count == tuple.size && bounds.step == 1 && Value(tuple).is_exact<Tuple>()) {
    return tuple;
  }
  RefTo<Tuple> result = KR_TRY(allocate_raw_tuple(thread, count));
  copy_selection(tuple.slots(), bounds, count, result->slots());
  return result;
}

Result<bool> tuples_equal(Thread& thread, const Tuple& left, const Tuple& right) {
  if (left.size != right.size) {
    return false;
  }
  KR_TRY(check_stack(thread, " in comparison"));
  for (size_t i = 0; i < left.size; ++i) {
    if (!KR_TRY(item_equals(thread, left.items()[i], right.items()[i]))) {
      return false;
    }
  }
  return true;
}

// One round of xxHash for each item. The values are CPython's, since they decide the order of sets.
Result<int64_t> tuple_hash(Thread& thread, Tuple& tuple) {
  constexpr uint64_t kPrime1 = 11400714785074694791U;
  constexpr uint64_t kPrime2 = 14029467366897019727U;
  constexpr uint64_t kPrime5 = 2870177450012600261U;
  constexpr uint64_t kLengthSalt = kPrime5 ^ 3527539U;
  constexpr int64_t kInPlaceOfMinusOne = 1546275796;

  if (tuple.hash != -1) {
    return tuple.hash;
  }
  uint64_t state = kPrime5;
  for (const Value item : tuple.items()) {
    int64_t hash = ready_hash(item);
    if (hash == -1) {
      KR_TRY(check_stack(thread, " while hashing"));
      hash = KR_TRY(hash_of(thread, item));
    }
    state = std::rotl(state + static_cast<uint64_t>(hash) * kPrime2, 31) * kPrime1;
  }
  const auto hash = static_cast<int64_t>(state + (tuple.size ^ kLengthSalt));
  return tuple.hash = hash == -1 ? kInPlaceOfMinusOne : hash;
}

KR_AT_BOOT(thread) {
  const TypeBuilder type =
      define_type<Tuple>(thread, "tuple", "tuple(iterable=(), /): an immutable sequence.",
                         KR_TYPE_SUBCLASSABLE | KR_TYPE_SEQUENCE | KR_TYPE_MATCHES_SELF);
  publish(type);
  make_generic(type);
  define_reading_methods<Tuple, TupleIterator>(type);

  type.constructor("__new__(cls, /, *args, **kwargs)", named<construct>);
  type.special("__repr__(self, /)", named<represent>);
  define_hash<hash_method>(type);
  type.special("__getitem__(self, key, /)", named<subscript>);
  type.sequence_operator("__add__(self, value, /)", named<concatenate>);
  type.sequence_operator("__mul__(self, value, /)", named<repeat>);
  type.sequence_operator("__rmul__(self, value, /)", named<repeat>);
  type.special("__getnewargs__(self, /)", [](Thread& thread, Tuple& self) -> Ref {
    return make_tuple(thread, {KR_TRY(make_tuple(thread, self.items()))});
  });
}

}  // namespace krait

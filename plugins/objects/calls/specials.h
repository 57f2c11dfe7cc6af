// Calling the methods that operators look up in a type.
#pragma once

#include <layouts/internals.h>

#include <string>

namespace krait {

inline bool has_special(Value value, Special which) {
  return class_of(value).special(which) != nullptr;
}

// `self` must have the method. Only `__next__` and `__getattribute__` may give Absent.
template <class... Others>
Ref call_special(Thread& thread, Special which, Value self, Others... others) {
  const Value values[] = {self, others...};
  return Ref::adopt(class_of(self).special(which)(&thread, values, std::size(values), Value()));
}

// The operator's bit in `Type::sequence_operators`.
constexpr uint64_t sequence_operator_bit(Special which) {
  return uint64_t{1} << (static_cast<int>(which) - static_cast<int>(Special::Add));
}

// The docstring of a native method that has none of its own.
const char* doc_of(Special special);

// As a `repr` shows it: "0x7f...".
std::string address_of(Value object);

// `callable(first, *arguments)`.
Ref call_with_first(Thread& thread, Value callable, Value first, Arguments arguments);

// For `__call__` and `__init__`, which take any arguments.
Ref call_special_with(Thread& thread, Special which, Value self, Arguments arguments);

// Runs the function of a class body, or of a module, with `locals` as its namespace.
Ref run_with_locals(Thread& thread, Value function, Value locals);

// The dict that an `__annotate__` function gives. An empty one if `function` is not callable.
Ref evaluate_annotations(Thread& thread, Value function);

// Tries `left.__op__(right)` and `right.__rop__(left)` in Python's order. May give NotImplemented.
Ref try_binary_specials(Thread& thread, Special forward, Special reflected, Value left,
                        Value right);

// The hash of an object that is equal only to itself. None's is CPython's, which orders the sets
// that hold it the same in every run.
inline int64_t identity_hash(Value value) {
  constexpr int64_t kHashOfNone = 0xFCA86420;
  return value.is_none() ? kHashOfNone : static_cast<int64_t>(value.bits >> 4);
}

// `repr` of a container that may hold itself: `placeholder` if it is being printed already.
template <class Body>
Ref guarded_repr(Thread& thread, Value container, std::string_view placeholder, Body body) {
  if (KR_TRY(enter_repr(thread, container))) {
    return make_str(thread, placeholder);
  }
  Ref result = body();
  leave_repr(thread, container);
  return result;
}

// What each family of types gives the fast paths above. None of them can fail but the tuples'.
int64_t str_hash(Str& str);
int64_t int_hash(Value integer);
int64_t double_hash(double number, Value identity);
Result<int64_t> tuple_hash(Thread& thread, Tuple& tuple);
Result<bool> tuples_equal(Thread& thread, const Tuple& left, const Tuple& right);
// The iterator that calls `__getitem__` with 0, 1, 2...
Ref make_index_iterator(Thread& thread, Value sequence);
// A read-only view of a mapping.
Ref make_mapping_proxy(Thread& thread, Value mapping);

}  // namespace krait

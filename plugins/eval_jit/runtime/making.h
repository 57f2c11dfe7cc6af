// Making objects for compiled code. Unless it says otherwise, each gives null, with no exception,
// if memory runs out; and consumes its parts if it does not.
#pragma once

#include <krait/errors.h>
#include <layouts/internals.h>

#include "ir/snapshot.h"

namespace krait::jit {

Value make_of_parts(Thread& thread, const Value* parts, size_t count, Unmade kind);
Value make_tuple_of(Thread& thread, const Value* items, size_t count);
Value make_cell_of(Thread& thread, Value content);
// For a class that has `object.__new__`.
Value make_instance(Thread& thread, Type& type);
// Likewise, for one whose instances all have this header and fill `size` bytes of a cached block.
Value make_small_instance(Thread& thread, Type& type, uint64_t header, size_t size);
Value make_boxed_float(Thread& thread, double number);
// It borrows, and raises.
Value make_bound_method(Thread& thread, Value function, Value self);

// Which of an unmade object's parts are references.
Items counted_parts(Items parts, Unmade kind);

// For a result that was to raise nothing.
inline Value or_null_quietly(Thread& thread, Ref result) {
  if (!result) [[unlikely]] {
    take_exception(thread);
  }
  return result.leak();
}

}  // namespace krait::jit

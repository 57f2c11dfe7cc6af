// The values of a context: a map that never changes, so that a copy costs nothing, and that shares
// all but one path with the map that it was made from.
//
// It is a trie of tuples, keyed by the variables' serial numbers, five bits to a level:
//
//   branch   (bitmap, a node for each bit that is set...)
//   entry    (variable, value)
#pragma once

#include "runtime.h"

namespace krait {

struct ContextVariable : Object {
  Ref name;
  Ref fallback;  // Absent if there is no default
  uint64_t serial = 0;

  void traverse(Visitor& visit) { visit(name, fallback); }
};

struct ContextValues {
  Ref root;  // null if it is empty
  size_t size = 0;

  // Borrowed; Absent if there is none.
  Value find(const ContextVariable& variable) const;
  // A `value` of Absent removes the variable.
  Result<ContextValues> with(Thread& thread, const ContextVariable& variable, Value value) const;
  Ref to_dict(Thread& thread) const;
};

}  // namespace krait

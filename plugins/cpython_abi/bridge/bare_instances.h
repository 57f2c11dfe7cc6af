// Most objects that cross from C are instances whose contents are all there, such as NumPy's arrays
// and scalars. Their Krait half is a header and a pointer, and they have paths of their own.
#pragma once

#include "bridge/crossing.h"

namespace krait::cpython {

// Sets kBareInstances, if the layout of the extension's type allows it.
void note_if_bare(Type& type);

KR_ALWAYS_INLINE bool is_bare(const PyTypeObject* type) {
  return type->tp_subclasses != nullptr && krait_type_of(type).has(kBareInstances);
}

// These are `value_of` and `adopt`, for such an instance that has no twin. The second needs the
// only reference, and its result is owned.
Value lend_bare(Thread& thread, PyObject* object, Record& record);
Value adopt_bare(Thread& thread, PyObject* object, Record& record);

}  // namespace krait::cpython

// Calling `tp_dealloc`, on an object with no references and no twin, with a bound on the recursion.
#pragma once

#include "bridge/excursion.h"

namespace krait::cpython {

// Now or soon. The first is for when C code is running, and the second for when Krait's is.
void destroy_object(PyObject* object);
void destroy_from_krait(PyObject* object);

}  // namespace krait::cpython

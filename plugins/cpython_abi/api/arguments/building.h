// Py_BuildValue's formats, for calls.
#pragma once

#include "bridge/python.h"

namespace krait::cpython {

// A new tuple of the values that `format` describes; or the one value, if that is a tuple. `format`
// may be null. Null, with an exception on C's thread, on failure.
PyObject* build_arguments(const char* format, va_list values);

}  // namespace krait::cpython

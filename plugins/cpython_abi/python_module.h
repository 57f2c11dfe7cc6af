// What Python code needs of the C side: `types` its capsules, and `ctypes` its pointers.
#pragma once

#include "bridge/python.h"

namespace krait::cpython {

Ref make_python_module(Thread& thread);

}  // namespace krait::cpython

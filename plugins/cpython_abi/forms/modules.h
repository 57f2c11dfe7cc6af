// A module's twin. CPython's struct is not public, but C subclasses and a few extensions assume it.
#pragma once

#include "bridge/python.h"

namespace krait::cpython {

struct CModule {
  PyObject header;
  PyObject* dict;
  PyModuleDef* definition;
  void* state;
  PyObject* unused[2];
};

// The steps of loading: see ExtensionsService.
Ref create_module(Thread& thread, Value spec, Value name, void* initializer);
Status execute_module(Thread& thread, Value module);

}  // namespace krait::cpython

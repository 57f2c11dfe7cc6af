// CPython's frame object is not public, but Cython writes two of its fields.
#pragma once

#include "bridge/python.h"

namespace krait::cpython {

struct CFrame {
  PyObject header;
  PyObject* back;
  void* interpreter_frame;
  PyObject* trace;
  int line;  // zero unless C has set it
  char traces_lines;
  char traces_instructions;
};

}  // namespace krait::cpython

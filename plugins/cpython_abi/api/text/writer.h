// Building a C str in pieces.
#pragma once

#include "api/text/text.h"

struct PyUnicodeWriter {
  // Takes over a new str. If that is null, the result is -1.
  int append_new(PyObject* str);
  // The text so far, which lasts until the next append. False, with an exception on C's thread, if
  // memory ran out at any time.
  bool view(KrCharacters& out) const;
  PyObject* finish() const;

  krait::StrBuilder text;
};

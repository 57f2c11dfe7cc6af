// What a function of CPython's does if Krait does not have it. Extensions bind all their symbols as
// they are loaded, so tools/generate/cpython_missing.py gives each a weak definition that comes
// here.
#include "api/api.h"

extern "C" void krait_refuse_call(const char* name, bool can_fail);

void krait_refuse_call(const char* name, bool can_fail) {
  if (!can_fail || PyGILState_Check() == 0) {
    _Py_FatalErrorFunc(name, "Krait does not have this function of CPython's C API");
  }
  krait::cpython::fail(krait::NotImplementedError, "Krait does not have {} of CPython's C API",
                       name);
}

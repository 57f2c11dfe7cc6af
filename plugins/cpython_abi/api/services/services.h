// What the services need at the start, and what they share.
#pragma once

#include <krait/system.h>

#include "api/api.h"

namespace krait::cpython {

// Readies PyCapsule_Type.
Status start_capsules(Thread& thread);
// Sets Py_OptimizeFlag and its like, and what Py_GetVersion gives.
Status start_settings(Thread& thread);

// Adds `datetime_CAPI` to `_datetime` and `datetime`. False, with an exception on C's thread, on
// failure.
bool publish_datetime_capsule();

// Puts C's pending exception aside, and in the end drops any that has been raised since.
class KeptException {
 public:
  KeptException() : exception_(PyErr_GetRaisedException()) {}
  KeptException(const KeptException&) = delete;
  ~KeptException() { PyErr_SetRaisedException(exception_); }

 private:
  PyObject* exception_;
};

// The dict of `sys`, once `start_settings` has run.
inline Value sys_dict;

// `module.name(*arguments)`.
inline Ref call_in_module(Thread& thread, std::string_view module, Value name,
                          Arguments arguments) {
  return call(thread, KR_TRY(import_attribute(thread, module, name)), arguments);
}

// A str, or None for null.
inline Ref text_or_none(Thread& thread, const char* text) {
  return text != nullptr ? decode_system_text(thread, text) : Ref(None);
}

// All that is left of a C stream, as bytes.
Ref read_rest(Thread& thread, FILE* file);

}  // namespace krait::cpython

// Calls of functions that were written for CPython's C API, as those of `pythonapi` are. Anywhere
// else a `py_object` is one of Krait's values, which such a function could not read.
#pragma once

#include <deque>

#include "calls.h"

namespace krait::ctypes {

// Makes the API's symbols available, and returns `_krait.c_api()`.
Ref load_c_api(Thread& thread);
bool is_c_api_symbol(std::string_view name);

class CApiCall {
 public:
  explicit CApiCall(Thread& thread) : thread_(thread) {}
  CApiCall(const CApiCall&) = delete;
  ~CApiCall();

  // Where the C function finds the argument: in `passed.memory`, unless it is an object.
  Result<void*> translate(const Passed& passed);
  // Raises what the function has raised. If it `returns_object`, `result` becomes a new reference.
  Status finish(bool returns_object, char* result);

 private:
  Result<Value> api();

  Thread& thread_;
  Ref api_;
  std::deque<int64_t> twins_;  // owned
};

}  // namespace krait::ctypes

#include "python_module.h"

#include "api/api.h"

namespace krait::cpython {
namespace {

Ref address_of_twin(Thread& thread, Value value) {
  return make_unsigned(thread, reinterpret_cast<uintptr_t>(KR_TRY(to_c(thread, value))));
}

Ref take_twin(Thread& thread, int64_t address) {
  return address != 0 ? adopt(thread, reinterpret_cast<PyObject*>(address))
                      : raise(thread, ValueError, "PyObject is NULL");
}

Status raise_pending(Thread& thread) {
  ++c_turn;
  return PyErr_Occurred() != nullptr ? pass_error_to_krait(thread) : Ok;
}

}  // namespace

Ref make_python_module(Thread& thread) {
  static Value known;
  if (known) {
    return known;
  }
  Ref made = KR_TRY(make_module(thread, "_cpython_abi"_name));
  const Builder module(thread, made);
  module.attribute("CapsuleType", Value(krait_type_of(&PyCapsule_Type)));
  module.function("to_c(object, /)", "Return a new reference to the C half, as an address.",
                  named<address_of_twin>);
  module.function("from_c(address, /)", "Take over a reference to a C object.", named<take_twin>);
  module.function("check()", "Raise the exception that C code has left, if it has left one.",
                  named<raise_pending>);
  module.function("count_pairs()", "Return how many objects have a half on both sides.",
                  [] { return pair_count; });
  KR_TRY(Status(!is_raising(thread)));
  known = made.leak();
  return known;
}

}  // namespace krait::cpython

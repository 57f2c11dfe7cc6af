// An extension's functions, methods, attributes and slots are native closures in Krait, so that
// Python code and the backends treat them as they do Krait's own.
#pragma once

#include "api/calls.h"

namespace krait::cpython {

// A closure's data. It has one of the definitions. All are borrowed: the closure keeps its owner
// alive, and a function is the twin of the one object that has the closure.
struct Binding {
  PyTypeObject* owner = nullptr;
  PyObject* c_function = nullptr;
  PyMethodDef* method = nullptr;
  PyGetSetDef* getset = nullptr;
  PyMemberDef* member = nullptr;
  int slot = 0;              // such as Py_nb_add
  void* function = nullptr;  // what that slot had when the type was readied
};

// Null unless the value stands for something of an extension's.
const Binding* binding_of(Value value);

// What stands for the binding in its owner's dict. With no `doc`, a special method is a slot
// wrapper.
Ref make_binding(Thread& thread, const Binding& binding, KrFunctionRole role,
                 const std::string& signature, const char* doc, KrClosureBody body);

Ref bind_function(Thread& thread, PyObject* function, Type& type);
Ref bind_method(Thread& thread, PyTypeObject* owner, PyMethodDef* method, bool is_of_class);
Ref bind_getset(Thread& thread, PyTypeObject* owner, PyGetSetDef* getset);
Ref bind_member(Thread& thread, PyTypeObject* owner, PyMemberDef* member);

inline constexpr size_t kAnyCount = 0;

// Makes a closure's body of `kCall(excursion, binding, arguments)`, which has the arguments in C.
// Give `kCount` if the signature admits only so many.
template <auto kCall, size_t kCount = kAnyCount>
KrValue enter_c(KrThread* thread, const KrValue* values, size_t count, KrValue keywords,
                const KrClosure* closure) noexcept try {
  if (!check_stack(*thread).ok()) [[unlikely]] {
    return Value();
  }
  Excursion excursion(*thread);
  const auto& binding = *static_cast<const Binding*>(closure->data);
  const auto body = [&](CArguments given) __attribute__((always_inline)) {
    return kCall(excursion, binding, given);
  };
  if constexpr (kCount == kAnyCount) {
    return with_objects(*thread, Arguments(values, count, keywords), body).leak();
  } else {
    assert(count == kCount);
    PyObject* objects[kCount];
    return with_objects<kCount>(*thread, values, objects, body).leak();
  }
} catch (const std::bad_alloc&) {
  raise_no_memory(*thread);
  return Value();
}

// `enter_c` for functions and methods, most of whose calls have a few arguments and no keywords.
template <auto kCall>
KrValue enter_c_by_count(KrThread* thread, const KrValue* values, size_t count, KrValue keywords,
                         const KrClosure* closure) noexcept {
  static constexpr KrClosureBody kBodies[] = {enter_c<kCall>, enter_c<kCall, 1>, enter_c<kCall, 2>,
                                              enter_c<kCall, 3>};
  const bool is_plain = !Value(keywords) && count < std::size(kBodies);
  return kBodies[is_plain ? count : kAnyCount](thread, values, count, keywords, closure);
}

}  // namespace krait::cpython

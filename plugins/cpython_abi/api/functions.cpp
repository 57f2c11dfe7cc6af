// Built-in functions, methods and descriptors, as extensions make and call them.
#include "api/calls.h"
#include "forms/form.h"
#include "types/bindings.h"
#include "types/types.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// "ndarray.tolist", or "numpy.array".
std::string title_of(const PyMethodDef& definition, PyObject* self, PyTypeObject* owner) {
  const char* scope = owner != nullptr ? _PyType_Name(owner) : nullptr;
  if (scope == nullptr && self != nullptr && PyModule_Check(self)) {
    scope = PyModule_GetName(self);
    PyErr_Clear();
  }
  return (scope != nullptr ? std::string(scope) + "." : "") + definition.ml_name;
}

[[gnu::cold, gnu::noinline]] PyObject* refuse_arguments(const PyMethodDef& definition,
                                                        PyObject* self, PyTypeObject* owner,
                                                        const CArguments& given) {
  if (given.keyword_count() != 0) {
    const bool is_bare = (definition.ml_flags & METH_VARARGS) != 0 && owner == nullptr;
    return fail(TypeError, "{}() takes no keyword arguments",
                is_bare ? definition.ml_name : title_of(definition, self, owner));
  }
  return fail(TypeError, "{}() takes {} ({} given)", title_of(definition, self, owner),
              (definition.ml_flags & METH_O) != 0 ? "exactly one argument" : "no arguments",
              given.count);
}

Ref wrap_in(Thread& thread, Value builtin, Value function) {
  return call(thread, KR_TRY(builtin_function(thread, builtin)), {function});
}

template <Ref Function::*kField>
PyObject* lend_part(PyObject* function) {
  if (!PyFunction_Check(function)) {
    return fail_bad_call();
  }
  return api(
      [](Thread& thread, Value self) -> Result<PyObject*> {
        const Value part = self.as<Function>().*kField;
        return part.is_heap() ? KR_TRY(borrow_twin(thread, part)) : nullptr;
      },
      function);
}

int set_part(PyObject* function, Value name, PyObject* value, PyTypeObject& type) {
  const bool suits = value != nullptr && (value == Py_None || PyObject_TypeCheck(value, &type));
  return PyFunction_Check(function) && suits ? PyObject_SetAttr(function, c_name(name), value)
                                             : fail_bad_call();
}

}  // namespace

namespace krait::cpython {

PyObject* call_any_definition(const PyMethodDef& definition, PyObject* self, PyTypeObject* owner,
                              const CArguments& given) {
  const auto count = static_cast<Py_ssize_t>(given.count);
  if ((definition.ml_flags & METH_KEYWORDS) == 0 && given.keyword_count() != 0) [[unlikely]] {
    return refuse_arguments(definition, self, owner, given);
  }
  switch (definition.ml_flags & kConventionBits) {
    case METH_METHOD | METH_FASTCALL | METH_KEYWORDS:
      return function_in<PyCMethod>(definition)(self, owner, given.values, count, given.keywords);
    case METH_FASTCALL:
    case METH_NOARGS:
    case METH_O:  // it comes here with an empty tuple of keywords, or with the wrong count
      return given.keywords != nullptr
                 ? call_definition(definition, self, owner, {given.values, given.count, nullptr})
                 : refuse_arguments(definition, self, owner, given);
    case METH_VARARGS: {
      const ArgumentTuple tuple(given);
      return tuple != nullptr ? definition.ml_meth(self, tuple) : nullptr;
    }
    case METH_VARARGS | METH_KEYWORDS:
      return call_with_tuple(function_in<ternaryfunc>(definition), self, given);
    default:
      return fail(SystemError, "{}() method: bad call flags", definition.ml_name);
  }
}

PyObject* call_c_function(PyObject* function, PyObject* const* arguments, size_t count,
                          PyObject* keywords) {
  if (Py_EnterRecursiveCall(" while calling a Python object") != 0) {
    return nullptr;
  }
  const auto& callee = as<PyCMethodObject>(function);
  return call_definition(*callee.func.m_ml, PyCFunction_GET_SELF(function), callee.mm_class,
                         {arguments, static_cast<size_t>(PyVectorcall_NARGS(count)), keywords});
}

PyObject* call_method_descriptor(PyObject* descriptor, PyObject* const* arguments, size_t count,
                                 PyObject* keywords) {
  const CArguments given{arguments, static_cast<size_t>(PyVectorcall_NARGS(count)), keywords};
  PyTypeObject* const owner = PyDescr_TYPE(descriptor);
  if (given.count == 0 || !PyObject_TypeCheck(arguments[0], owner)) [[unlikely]] {
    return call_in_krait(descriptor, arguments, count, keywords);  // which has the words for it
  }
  if (Py_EnterRecursiveCall(" while calling a Python object") != 0) {
    return nullptr;
  }
  return call_definition(*as<PyMethodDescrObject>(descriptor).d_method, arguments[0], owner,
                         given.without_first());
}

}  // namespace krait::cpython

PyObject* PyCMethod_New(PyMethodDef* definition, PyObject* self, PyObject* module,
                        PyTypeObject* owner) {
  const bool wants_owner = (definition->ml_flags & METH_METHOD) != 0;
  if (wants_owner && owner == nullptr) {
    return fail(SystemError, "attempting to create PyCMethod with a METH_METHOD flag but no class");
  }
  PyObject* const object =
      PyType_GenericAlloc(wants_owner ? &PyCMethod_Type : &PyCFunction_Type, 0);
  if (object != nullptr) {
    auto& function = as<PyCMethodObject>(object);
    function.func.m_ml = definition;
    function.func.m_self = Py_XNewRef(self);
    function.func.m_module = Py_XNewRef(module);
    function.func.vectorcall = call_c_function;
    function.mm_class = reinterpret_cast<PyTypeObject*>(Py_XNewRef(owner));
  }
  return object;
}

#undef PyCFunction_NewEx
PyObject* PyCFunction_NewEx(PyMethodDef* definition, PyObject* self, PyObject* module) {
  return PyCMethod_New(definition, self, module, nullptr);
}

#undef PyCFunction_New
PyObject* PyCFunction_New(PyMethodDef* definition, PyObject* self) {
  return PyCMethod_New(definition, self, nullptr, nullptr);
}

PyCFunction PyCFunction_GetFunction(PyObject* function) {
  return PyCFunction_Check(function) ? PyCFunction_GET_FUNCTION(function) : fail_bad_call();
}

PyObject* PyCFunction_GetSelf(PyObject* function) {
  return PyCFunction_Check(function) ? PyCFunction_GET_SELF(function) : fail_bad_call();
}

int PyCFunction_GetFlags(PyObject* function) {
  return PyCFunction_Check(function) ? PyCFunction_GET_FLAGS(function) : fail_bad_call();
}

PyObject* PyMethod_New(PyObject* function, PyObject* self) {
  if (self == nullptr) {
    return fail_bad_call();
  }
  PyObject* const object = PyType_GenericAlloc(&PyMethod_Type, 0);
  if (object != nullptr) {
    auto& method = as<PyMethodObject>(object);
    method.im_func = Py_NewRef(function);
    method.im_self = Py_NewRef(self);
    method.vectorcall = call_bound_method;
  }
  return object;
}

PyObject* PyMethod_Function(PyObject* method) {
  return PyMethod_Check(method) ? PyMethod_GET_FUNCTION(method) : fail_bad_call();
}

PyObject* PyMethod_Self(PyObject* method) {
  return PyMethod_Check(method) ? PyMethod_GET_SELF(method) : fail_bad_call();
}

PyObject* PyClassMethod_New(PyObject* function) {
  return api([](Thread& thread, Value it) { return wrap_in(thread, "classmethod"_name, it); },
             function);
}

PyObject* PyStaticMethod_New(PyObject* function) {
  return api([](Thread& thread, Value it) { return wrap_in(thread, "staticmethod"_name, it); },
             function);
}

PyObject* PyDescr_NewMethod(PyTypeObject* type, PyMethodDef* definition) {
  return api([&](Thread& thread, Value) { return bind_method(thread, type, definition, false); },
             type);
}

PyObject* PyDescr_NewClassMethod(PyTypeObject* type, PyMethodDef* definition) {
  return api([&](Thread& thread, Value) { return bind_method(thread, type, definition, true); },
             type);
}

PyObject* PyDescr_NewGetSet(PyTypeObject* type, PyGetSetDef* definition) {
  return api([&](Thread& thread, Value) { return bind_getset(thread, type, definition); }, type);
}

PyObject* PyDescr_NewMember(PyTypeObject* type, PyMemberDef* definition) {
  return api([&](Thread& thread, Value) { return bind_member(thread, type, definition); }, type);
}

int PyDescr_IsData(PyObject* descriptor) {
  return Py_TYPE(descriptor)->tp_descr_set != nullptr;
}

// ---- Python's functions ----

PyObject* PyFunction_New(PyObject* code, PyObject* globals) {
  return PyCode_Check(code) && PyDict_Check(globals) ? api(make_function, code, globals)
                                                     : fail_bad_call();
}

PyObject* PyFunction_GetCode(PyObject* function) {
  return lend_part<&Function::code>(function);
}

PyObject* PyFunction_GetGlobals(PyObject* function) {
  return lend_part<&Function::globals>(function);
}

PyObject* PyFunction_GetModule(PyObject* function) {
  return lend_part<&Function::module_name>(function);
}

PyObject* PyFunction_GetDefaults(PyObject* function) {
  return lend_part<&Function::defaults>(function);
}

PyObject* PyFunction_GetKwDefaults(PyObject* function) {
  return lend_part<&Function::keyword_defaults>(function);
}

PyObject* PyFunction_GetClosure(PyObject* function) {
  return lend_part<&Function::closure>(function);
}

PyObject* PyFunction_GetAnnotations(PyObject* function) {
  if (PyFunction_Check(function) &&
      Owned(PyObject_GetAttr(function, c_name("__annotations__"_name))) == nullptr) {
    return nullptr;
  }
  return lend_part<&Function::annotations>(function);
}

int PyFunction_SetDefaults(PyObject* function, PyObject* defaults) {
  return set_part(function, "__defaults__"_name, defaults, PyTuple_Type);
}

int PyFunction_SetKwDefaults(PyObject* function, PyObject* defaults) {
  return set_part(function, "__kwdefaults__"_name, defaults, PyDict_Type);
}

int PyFunction_SetAnnotations(PyObject* function, PyObject* annotations) {
  return set_part(function, "__annotations__"_name, annotations, PyDict_Type);
}

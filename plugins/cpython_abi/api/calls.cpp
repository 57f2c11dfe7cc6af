// Calling any object from C.
#include "api/calls.h"

#include <cstdarg>

#include "api/arguments/building.h"
#include "api/containers/containers.h"
#include "types/bindings.h"
#include "types/slots.h"

using namespace krait;
using namespace krait::cpython;

namespace {

CArguments positional_in(PyObject* tuple) {
  return {as<PyTupleObject>(tuple).ob_item, static_cast<size_t>(Py_SIZE(tuple)), nullptr};
}

KR_ALWAYS_INLINE vectorcallfunc vectorcall_of(PyObject* callable) {
  const PyTypeObject* const type = Py_TYPE(callable);
  if ((type->tp_flags & Py_TPFLAGS_HAVE_VECTORCALL) == 0) {
    return is_bounce(Py_tp_call, type) ? call_in_krait : nullptr;
  }
  return declared_vectorcall(callable);
}

KR_ALWAYS_INLINE PyObject* checked(PyObject* callable, PyObject* result) {
  if ((result == nullptr) != (c_thread().current_exception != nullptr)) [[unlikely]] {
    return _Py_CheckFunctionResult(&c_thread(), callable, result, nullptr);
  }
  return result;
}

PyObject* call_by_slot(PyObject* callable, PyObject* tuple, PyObject* dict) {
  const ternaryfunc slot = Py_TYPE(callable)->tp_call;
  if (slot == nullptr) {
    return fail(TypeError, "'{}' object is not callable", type_name_of(callable));
  }
  return Py_EnterRecursiveCall(" while calling a Python object") == 0 ? slot(callable, tuple, dict)
                                                                      : nullptr;
}

PyObject* call_with_dict(vectorcallfunc function, PyObject* callable, CArguments positional,
                         PyObject* dict) {
  if (dict == nullptr || PyDict_GET_SIZE(dict) == 0) {
    return function(callable, positional.values, positional.count, nullptr);
  }
  const Owned names(PyTuple_New(PyDict_GET_SIZE(dict)));
  const Owned held(PyTuple_New(static_cast<Py_ssize_t>(positional.count) + PyDict_GET_SIZE(dict)));
  if (names == nullptr || held == nullptr) {
    return nullptr;
  }
  PyObject** const values = as<PyTupleObject>(held).ob_item;
  std::transform(positional.values, positional.values + positional.count, values,
                 [](PyObject* each) { return Py_NewRef(each); });
  Py_ssize_t cursor = 0;
  PyObject* name = nullptr;
  PyObject* value = nullptr;
  for (size_t i = 0; PyDict_Next(dict, &cursor, &name, &value) != 0; ++i) {
    if (!PyUnicode_Check(name)) {
      return fail(TypeError, "keywords must be strings");
    }
    PyTuple_SET_ITEM(names.get(), i, Py_NewRef(name));
    values[positional.count + i] = Py_NewRef(value);
  }
  return function(callable, values, positional.count, names);
}

// The objects up to the null that ends a list of variadic arguments.
ShortVector<PyObject*> collect(PyObject* first, va_list rest) {
  ShortVector<PyObject*> objects;
  if (first != nullptr) {
    objects.push_back(first);
  }
  while (PyObject* const next = va_arg(rest, PyObject*)) {
    objects.push_back(next);
  }
  return objects;
}

PyObject* call_with_format(PyObject* callable, const char* format, va_list rest) {
  if (callable == nullptr) {
    return fail_null_argument();
  }
  const Owned tuple(build_arguments(format, rest));
  return tuple != nullptr ? PyObject_Call(callable, tuple, nullptr) : nullptr;
}

// A method that an extension defines, if the object can have no attribute that hides it.
Value find_c_method(PyObject* self, PyObject* name) {
  const PyTypeObject* const type = Py_TYPE(self);
  const Value key = known_value_of(name);
  if (type->tp_getattro != PyObject_GenericGetAttr || !key.is_exact<Str>() ||
      !key.as<Str>().is_interned || krait_type_of(type).dict_offset != 0) {
    return {};
  }
  const Value method = find_in_type(krait_type_of(type), key);
  const bool is_in_c =
      binds_as_method(method) && (class_of(method).has(kForeign) || binding_of(method) != nullptr);
  return is_in_c ? method : Value();
}

}  // namespace

namespace krait::cpython {

PyObject* call_in_krait(PyObject* callable, PyObject* const* arguments, size_t count,
                        PyObject* keywords) {
  const CArguments given{arguments, static_cast<size_t>(PyVectorcall_NARGS(count)), keywords};
  return api(
      [&](Thread& thread, Value callee) {
        return with_values(thread, {}, given,
                           [&](Arguments values) { return call(thread, callee, values); });
      },
      callable);
}

PyObject* call_bound_method(PyObject* method, PyObject* const* arguments, size_t count,
                            PyObject* keywords) try {
  const CArguments given{arguments, static_cast<size_t>(PyVectorcall_NARGS(count)), keywords};
  const size_t total = given.count + given.keyword_count();
  ArgumentArray<PyObject*> all(total + 1);
  all[0] = PyMethod_GET_SELF(method);
  std::copy_n(arguments, total, all.data() + 1);
  return PyObject_Vectorcall(PyMethod_GET_FUNCTION(method), all.data(), given.count + 1, keywords);
} catch (const std::bad_alloc&) {
  return fail_no_memory();
}

ArgumentTuple::ArgumentTuple(const CArguments& given)
    : tuple_(allocate_unfilled_tuple(given.count)) {
  if (tuple_ != nullptr) [[likely]] {
    std::transform(given.values, given.values + given.count, as<PyTupleObject>(tuple_).ob_item,
                   [](PyObject* each) { return Py_NewRef(each); });
  }
}

ArgumentTuple::~ArgumentTuple() {
  if (tuple_ == nullptr || is_immortal(tuple_)) {
    return;
  }
  if (tuple_->ob_refcnt != 1 || known_value_of(tuple_)) [[unlikely]] {
    PyObject_GC_Track(tuple_);
    Py_DECREF(tuple_);
    return;
  }
  for (PyObject* const item : array_of(tuple_)) {
    Py_XDECREF(item);
  }
  PyObject_Free(tuple_);
}

PyObject* call_with_tuple(ternaryfunc function, PyObject* first, const CArguments& arguments) {
  const ArgumentTuple tuple(arguments);
  if (tuple == nullptr) {
    return nullptr;
  }
  if (arguments.keyword_count() == 0) {
    return function(first, tuple, nullptr);
  }
  const Owned dict(PyDict_New());
  for (size_t i = 0; dict != nullptr && i < arguments.keyword_count(); ++i) {
    PyObject* const name = PyTuple_GET_ITEM(arguments.keywords, i);
    if (PyDict_SetItem(dict, name, arguments.values[arguments.count + i]) < 0) {
      return nullptr;
    }
  }
  return dict != nullptr ? function(first, tuple, dict) : nullptr;
}

Result<Arguments> Unpacked::read(Thread& thread, Value first, PyObject* tuple, PyObject* dict) {
  if (first) {
    values_.emplace_back(first);
  }
  for (Py_ssize_t i = 0; tuple != nullptr && i < Py_SIZE(tuple); ++i) {
    values_.emplace_back(KR_TRY(value_of(thread, PyTuple_GET_ITEM(tuple, i))));
  }
  const size_t count = values_.size();
  if (dict != nullptr && PyDict_GET_SIZE(dict) != 0) {
    const Value keywords = KR_TRY(value_of(thread, dict));
    ShortVector<Value> names;
    size_t cursor = 0;
    for (Value name, value; dict_next(keywords, &cursor, &name, &value);) {
      if (!name.is_str()) {
        return raise(thread, TypeError, "keywords must be strings");
      }
      names.push_back(name);
      values_.emplace_back(value);
    }
    names_ = KR_TRY(make_tuple(thread, Items(names.data(), names.size())));
  }
  return Arguments(values_.data(), count, names_);
}

}  // namespace krait::cpython

PyObject* _Py_CheckFunctionResult(PyThreadState* state, PyObject* callable, PyObject* result,
                                  const char* where) {
  if ((result == nullptr) == (state->current_exception != nullptr)) {
    return result;
  }
  const char* const fault = result == nullptr ? "returned NULL without setting an exception"
                                              : "returned a result with an exception set";
  Py_XDECREF(result);
  if (callable != nullptr) {
    return _PyErr_FormatFromCause(PyExc_SystemError, "%R %s", callable, fault);
  }
  return _PyErr_FormatFromCause(PyExc_SystemError, "%s %s", where, fault);
}

int PyCallable_Check(PyObject* object) {
  return object != nullptr && Py_TYPE(object)->tp_call != nullptr;
}

vectorcallfunc PyVectorcall_Function(PyObject* callable) {
  return declared_vectorcall(callable);
}

PyObject* _PyObject_MakeTpCall(PyThreadState* /*state*/, PyObject* callable,
                               PyObject* const* arguments, Py_ssize_t count, PyObject* keywords) {
  const bool is_dict = keywords != nullptr && PyDict_Check(keywords);
  if (is_dict) {
    return PyObject_VectorcallDict(callable, arguments, count, keywords);
  }
  return checked(callable, call_with_tuple(call_by_slot, callable,
                                           {arguments, static_cast<size_t>(count), keywords}));
}

PyObject* PyObject_Vectorcall(PyObject* callable, PyObject* const* arguments, size_t count,
                              PyObject* keywords) {
  if (const vectorcallfunc function = vectorcall_of(callable)) [[likely]] {
    return checked(callable, function(callable, arguments, count, keywords));
  }
  return _PyObject_MakeTpCall(nullptr, callable, arguments, PyVectorcall_NARGS(count), keywords);
}

PyObject* PyObject_VectorcallDict(PyObject* callable, PyObject* const* arguments, size_t count,
                                  PyObject* dict) {
  const CArguments positional{arguments, static_cast<size_t>(PyVectorcall_NARGS(count)), nullptr};
  return call_with_dict(PyObject_Vectorcall, callable, positional, dict);
}

PyObject* PyVectorcall_Call(PyObject* callable, PyObject* tuple, PyObject* dict) {
  const Py_ssize_t offset = Py_TYPE(callable)->tp_vectorcall_offset;
  const vectorcallfunc function =
      offset > 0 ? *reinterpret_cast<vectorcallfunc*>(reinterpret_cast<char*>(callable) + offset)
                 : nullptr;
  if (function == nullptr) {
    return fail(TypeError, "'{}' object does not support vectorcall", type_name_of(callable));
  }
  return call_with_dict(function, callable, positional_in(tuple), dict);
}

PyObject* PyObject_Call(PyObject* callable, PyObject* tuple, PyObject* dict) {
  const vectorcallfunc function = vectorcall_of(callable);
  return checked(callable, function != nullptr
                               ? call_with_dict(function, callable, positional_in(tuple), dict)
                               : call_by_slot(callable, tuple, dict));
}

PyObject* PyObject_CallObject(PyObject* callable, PyObject* tuple) {
  if (tuple != nullptr && !PyTuple_Check(tuple)) {
    return fail(TypeError, "argument list must be a tuple");
  }
  return tuple != nullptr ? PyObject_Call(callable, tuple, nullptr) : PyObject_CallNoArgs(callable);
}

PyObject* PyObject_CallNoArgs(PyObject* callable) {
  return PyObject_Vectorcall(callable, nullptr, 0, nullptr);
}

PyObject* PyObject_CallOneArg(PyObject* callable, PyObject* argument) {
  return PyObject_Vectorcall(callable, &argument, 1, nullptr);
}

PyObject* PyObject_VectorcallMethod(PyObject* name, PyObject* const* arguments, size_t count,
                                    PyObject* keywords) {
  const CArguments given{arguments, static_cast<size_t>(PyVectorcall_NARGS(count)), keywords};
  if (const Value method = Py_TYPE(arguments[0])->tp_subclasses != nullptr
                               ? find_c_method(arguments[0], name)
                               : Value()) {
    const Owned unbound(api([&](Thread& /*thread*/) { return method; }));
    return unbound != nullptr ? PyObject_Vectorcall(unbound, arguments, given.count, keywords)
                              : nullptr;
  }
  if (is_foreign(arguments[0])) {
    const Owned bound(PyObject_GetAttr(arguments[0], name));
    return bound != nullptr ? PyObject_Vectorcall(bound, arguments + 1, given.count - 1, keywords)
                            : nullptr;
  }
  return api(
      [&](Thread& thread, Value spelled) -> Ref {
        const Ref key = KR_TRY(attribute_name(thread, spelled));
        return with_values(thread, {}, given,
                           [&](Arguments values) { return call_method(thread, key, values); });
      },
      name);
}

PyObject* PyObject_CallFunctionObjArgs(PyObject* callable, ...) {
  if (callable == nullptr) {
    return fail_null_argument();
  }
  va_list rest;
  va_start(rest, callable);
  const ShortVector<PyObject*> arguments = collect(nullptr, rest);
  va_end(rest);
  return PyObject_Vectorcall(callable, arguments.data(), arguments.size(), nullptr);
}

PyObject* PyObject_CallMethodObjArgs(PyObject* object, PyObject* name, ...) {
  if (object == nullptr || name == nullptr) {
    return fail_null_argument();
  }
  va_list rest;
  va_start(rest, name);
  const ShortVector<PyObject*> arguments = collect(object, rest);
  va_end(rest);
  return PyObject_VectorcallMethod(name, arguments.data(), arguments.size(), nullptr);
}

PyObject* PyObject_CallFunction(PyObject* callable, const char* format, ...) {
  va_list rest;
  va_start(rest, format);
  PyObject* const result = call_with_format(callable, format, rest);
  va_end(rest);
  return result;
}

PyObject* PyObject_CallMethod(PyObject* object, const char* name, const char* format, ...) {
  if (object == nullptr || name == nullptr) {
    return fail_null_argument();
  }
  const Owned method(PyObject_GetAttrString(object, name));
  va_list rest;
  va_start(rest, format);
  PyObject* const result = call_with_format(method, format, rest);
  va_end(rest);
  return result;
}

// Modules that were built for an older Python's stable ABI know these by other names.
extern "C" {
[[gnu::alias("PyObject_CallFunction")]] PyAPI_FUNC(PyObject*)
    _PyObject_CallFunction_SizeT(PyObject*, const char*, ...);
[[gnu::alias("PyObject_CallMethod")]] PyAPI_FUNC(PyObject*)
    _PyObject_CallMethod_SizeT(PyObject*, const char*, const char*, ...);
[[gnu::alias("PyObject_CallFunction")]] PyAPI_FUNC(PyObject*)
    PyEval_CallFunction(PyObject*, const char*, ...);
[[gnu::alias("PyObject_CallMethod")]] PyAPI_FUNC(PyObject*)
    PyEval_CallMethod(PyObject*, const char*, const char*, ...);
}

#undef PyVectorcall_NARGS
Py_ssize_t PyVectorcall_NARGS(size_t count) {
  return _PyVectorcall_NARGS(count);
}

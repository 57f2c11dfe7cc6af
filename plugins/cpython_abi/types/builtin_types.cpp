// The exported types, exceptions and constants.
#include "api/api.h"
#include "forms/modules.h"
#include "types/types.h"

#define KR_EXPORTED [[gnu::visibility("default")]]

extern "C" {

#define KR_TYPE(symbol, python, form) KR_EXPORTED PyTypeObject symbol;
#include "types/builtin_types.def"
#undef KR_TYPE
PyTypeObject PyCMethod_Type;

#define KR_EXCEPTION(name, base, doc) KR_EXPORTED PyObject* PyExc_##name;
#include <krait/abi/exceptions.def>
#undef KR_EXCEPTION
PyObject* PyExc_EnvironmentError;
PyObject* PyExc_IOError;

PyObject _Py_NoneStruct;
PyObject _Py_NotImplementedStruct;
PyObject _Py_EllipsisObject;
PyLongObject _Py_FalseStruct;
PyLongObject _Py_TrueStruct;
}

namespace krait::cpython {
namespace {

struct ExportedType {
  PyTypeObject* type;
  const Form* form;
};

constexpr ExportedType kTypes[] = {
#define KR_TYPE(symbol, python, form) {&symbol, form},
#include "types/builtin_types.def"
#undef KR_TYPE
};

constexpr const char* kListing =
    "(lambda sys, types, _collections, _contextvars, _weakref: ("
#define KR_TYPE(symbol, python, form) python ","
#include "types/builtin_types.def"
#undef KR_TYPE
    "))(*map(__import__, ('sys', 'types', '_collections', '_contextvars', '_weakref')))";

constexpr PyObject** kExceptions[] = {
#define KR_EXCEPTION(name, base, doc) &PyExc_##name,
#include <krait/abi/exceptions.def>
#undef KR_EXCEPTION
};

// C subclasses extend these structs. The further fields are null.
constexpr std::pair<KrBuiltinException, size_t> kExceptionSizes[] = {
    {BaseExceptionGroup, sizeof(PyBaseExceptionGroupObject)},
    {SystemExit, sizeof(PySystemExitObject)},
    {AttributeError, sizeof(PyAttributeErrorObject)},
    {ImportError, sizeof(PyImportErrorObject)},
    {NameError, sizeof(PyNameErrorObject)},
    {OSError, sizeof(PyOSErrorObject)},
    {SyntaxError, sizeof(PySyntaxErrorObject)},
    {UnicodeDecodeError, sizeof(PyUnicodeErrorObject)},
    {UnicodeEncodeError, sizeof(PyUnicodeErrorObject)},
    {UnicodeTranslateError, sizeof(PyUnicodeErrorObject)}};

void start_static(PyObject* object, PyTypeObject& type) {
  make_immortal(object);
  object->ob_type = &type;
}

// Two exported types may be one in Krait, and the first is then its twin.
void lay_out(Type& type, PyTypeObject* mirror, const Form* form) {
  start_static(as_object(mirror), PyType_Type);
  if (type.twin == nullptr) {
    join(type.header, as_object(mirror), Holder::kKrait);
  }
  lay_out_mirror(type, mirror,
                 type.base != nullptr ? static_cast<PyTypeObject*>(type.base->twin) : nullptr,
                 form);
}

void start_constants() {
  start_static(Py_None, _PyNone_Type);
  start_static(Py_NotImplemented, _PyNotImplemented_Type);
  start_static(Py_Ellipsis, PyEllipsis_Type);
  make_shared_ints();
  _Py_FalseStruct = as<PyLongObject>(int_box(0));
  _Py_TrueStruct = as<PyLongObject>(int_box(1));
  start_static(Py_False, PyBool_Type);
  start_static(Py_True, PyBool_Type);
}

void lay_out_exceptions() {
  for (size_t number = 0; number < std::size(kExceptions); ++number) {
    const auto which = static_cast<KrBuiltinException>(number);
    auto* const mirror = new PyTypeObject{};
    for (const auto& [owner, size] : kExceptionSizes) {
      if (owner == which) {
        mirror->tp_basicsize = static_cast<Py_ssize_t>(size);
      }
    }
    const Form* const root_form = which == BaseException ? &kExceptionForm : nullptr;
    lay_out(builtin_exception(which).as<Type>(), mirror,
            which == StopIteration ? &kStopIterationForm : root_form);
    *kExceptions[number] = as_object(mirror);
  }
  PyExc_EnvironmentError = PyExc_OSError;
  PyExc_IOError = PyExc_OSError;
}

}  // namespace

Status start_builtin_types(Thread& thread) {
  const Ref source = KR_TRY(make_str(thread, kListing));
  const Ref types = KR_TRY(call(thread, KR_TRY(builtin_function(thread, "eval"_name)),
                                {source, KR_TRY(make_dict(thread))}));
  start_constants();
  PyProperty_Type.tp_members = property_members;
  PyType_Type.tp_dictoffset = offsetof(PyTypeObject, tp_dict);
  PyModule_Type.tp_dictoffset = offsetof(CModule, dict);
  for (size_t i = 0; i < std::size(kTypes); ++i) {
    lay_out(tuple_items(types)[i].as<Type>(), kTypes[i].type, kTypes[i].form);
  }
  PyMethodDescr_Type.tp_flags |= Py_TPFLAGS_METHOD_DESCRIPTOR;
  PyWrapperDescr_Type.tp_flags |= Py_TPFLAGS_METHOD_DESCRIPTOR;
  lay_out_exceptions();

  for (const ExportedType& each : kTypes) {
    KR_TRY(complete_mirror(thread, krait_type_of(each.type), each.type));
  }
  for (PyObject** const exception : kExceptions) {
    auto* const type = reinterpret_cast<PyTypeObject*>(*exception);
    KR_TRY(complete_mirror(thread, krait_type_of(type), type));
  }
  // Krait has one type for both.
  PyCMethod_Type = PyCFunction_Type;
  PyCMethod_Type.tp_name = "builtin_method";
  PyCMethod_Type.tp_base = &PyCFunction_Type;
  PyCMethod_Type.tp_mro = nullptr;
  return Ok;
}

}  // namespace krait::cpython

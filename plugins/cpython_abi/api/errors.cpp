// Raising, catching and reporting exceptions. C's pending one is in its PyThreadState.
#include <cstdarg>

#include "api/calls.h"

using namespace krait;
using namespace krait::cpython;

namespace {

bool is_exception_class(Value value) {
  return value.is_type() && is_subtype(value, builtin_exception(BaseException));
}

// `value` is an instance, the arguments for one, or Absent.
Ref instantiate(Thread& thread, Value type, Value value) {
  if (!is_exception_class(type)) {
    return raise(thread, SystemError,
                 "_PyErr_SetObject: exception {!r} is not a BaseException subclass", type);
  }
  if (value.is<ExceptionObject>() && is_subtype(class_of(value), type)) {
    return value;
  }
  const Items one(&value, value.is_absent_or_none() ? 0 : 1);
  Ref made = KR_TRY(call(thread, type, value.is_tuple() ? tuple_items(value) : one));
  if (!made.is<ExceptionObject>()) {
    return raise(thread, TypeError,
                 "calling {!r} should have returned an instance of BaseException, not {!t}", type,
                 made);
  }
  return made;
}

Status raise_instance(Thread& thread, Value type, Value value) {
  raise_exception(thread, KR_TRY(instantiate(thread, type, value)));
  return Error{};
}

PyObject* raise_from_number(PyObject* type, int number, PyObject* file, PyObject* second) {
  if (number == EINTR && PyErr_CheckSignals() < 0) {
    return nullptr;
  }
  api(
      [&](Thread& thread, Value cls, Value first_name, Value second_name) -> Status {
        const Ref message = KR_TRY(make_str(thread, number != 0 ? std::strerror(number) : "Error"));
        const Value all[] = {Value::from_small_int(number), message, first_name,
                             Value::from_small_int(0), second_name};
        const size_t count = first_name.is_absent() ? 2 : (second_name.is_absent() ? 3 : 5);
        return raise_instance(thread, cls, KR_TRY(make_tuple(thread, {all, count})));
      },
      type, Optional{file}, Optional{second});
  return nullptr;
}

void split(PyObject* exception, PyObject** type, PyObject** value, PyObject** traceback) {
  *value = exception;
  *type = exception != nullptr ? Py_NewRef(Py_TYPE(exception)) : nullptr;
  *traceback = exception != nullptr ? PyException_GetTraceback(exception) : nullptr;
}

// Leaves no exception pending.
void report(PyObject* context) {
  Thread& thread = running_thread();
  const Reentry reentry;
  const Ref text = context != nullptr ? Ref(value_of(thread, context)) : Ref(None);
  take_exception(thread);
  pass_error_to_krait(thread);
  report_unraisable(thread, text ? text : None);
}

Status show(Thread& thread, Value hook_name, Value exception) {
  const Ref hook = KR_TRY(sys_attribute(thread, KR_TRY(str_text(thread, hook_name))));
  if (hook.is_absent()) {
    return raise(thread, RuntimeError, "lost sys.{}", hook_name);
  }
  const Value traceback = exception.as<ExceptionObject>().traceback;
  KR_TRY(call(thread, hook, {class_of(exception), exception, traceback ? traceback : None}));
  return Ok;
}

}  // namespace

PyObject* PyErr_Occurred() {
  PyObject* const pending = c_thread().current_exception;
  return pending != nullptr ? as_object(Py_TYPE(pending)) : nullptr;
}

PyObject* PyErr_GetRaisedException() {
  return std::exchange(c_thread().current_exception, nullptr);
}

void PyErr_SetRaisedException(PyObject* exception) {
  Py_XDECREF(std::exchange(c_thread().current_exception, exception));
}

void PyErr_Clear() {
  PyErr_SetRaisedException(nullptr);
}

void PyErr_SetObject(PyObject* type, PyObject* value) {
  api(raise_instance, type, Optional{value});
}

void PyErr_SetNone(PyObject* type) {
  PyErr_SetObject(type, nullptr);
}

void PyErr_SetString(PyObject* type, const char* message) {
  api(
      [&](Thread& thread, Value cls) -> Status {
        raise_with_argument(thread, cls, KR_TRY(decode_utf8(thread, message)));
        return Error{};
      },
      type);
}

void _PyErr_SetKeyError(PyObject* key) {
  api([](Thread& thread, Value it) -> Status { return raise_with(thread, KeyError, it); }, key);
}

// The arguments may be borrowed from the exception that is replaced.
PyObject* PyErr_FormatV(PyObject* type, const char* format, va_list arguments) {
  const Owned replaced(PyErr_GetRaisedException());
  if (const Owned message{PyUnicode_FromFormatV(format, arguments)}; message != nullptr) {
    PyErr_SetObject(type, message);
  }
  return nullptr;
}

PyObject* PyErr_Format(PyObject* type, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  PyErr_FormatV(type, format, arguments);
  va_end(arguments);
  return nullptr;
}

PyObject* _PyErr_FormatFromCause(PyObject* type, const char* format, ...) {
  Owned cause(PyErr_GetRaisedException());
  va_list arguments;
  va_start(arguments, format);
  PyErr_FormatV(type, format, arguments);
  va_end(arguments);
  if (cause != nullptr) {
    PyException_SetCause(c_thread().current_exception, Py_NewRef(cause.get()));
    _PyErr_ChainExceptions1(cause.leak());
  }
  return nullptr;
}

void _PyErr_ChainExceptions1(PyObject* earlier) {
  PyObject* const pending = c_thread().current_exception;
  if (earlier != nullptr) {
    pending != nullptr ? PyException_SetContext(pending, earlier)
                       : PyErr_SetRaisedException(earlier);
  }
}

PyObject* PyErr_NoMemory() {
  return api([](Thread& thread) -> Ref { return no_memory(thread); });
}

int PyErr_BadArgument() {
  fail(TypeError, "bad argument type for built-in operation");
  return 0;
}

void _PyErr_BadInternalCall(const char* file, int line) {
  fail(SystemError, "{}:{}: bad argument to internal function", file, line);
}

void(PyErr_BadInternalCall)() {
  fail_bad_call();
}

PyObject* PyErr_SetFromErrno(PyObject* type) {
  return raise_from_number(type, errno, nullptr, nullptr);
}

PyObject* PyErr_SetFromErrnoWithFilenameObject(PyObject* type, PyObject* file) {
  return raise_from_number(type, errno, file, nullptr);
}

PyObject* PyErr_SetFromErrnoWithFilenameObjects(PyObject* type, PyObject* file, PyObject* second) {
  return raise_from_number(type, errno, file, second);
}

PyObject* PyErr_SetFromErrnoWithFilename(PyObject* type, const char* file) {
  const int number = errno;
  const Owned name(file != nullptr ? PyUnicode_DecodeFSDefault(file) : nullptr);
  return file != nullptr && name == nullptr ? nullptr
                                            : raise_from_number(type, number, name, nullptr);
}

PyObject* PyErr_SetImportErrorSubclass(PyObject* type, PyObject* message, PyObject* name,
                                       PyObject* path) {
  return api(
      [](Thread& thread, Value cls, Value text, Value module, Value file) -> Ref {
        if (!KR_TRY(is_subclass(thread, cls, builtin_exception(ImportError)))) {
          return raise(thread, TypeError, "expected a subclass of ImportError");
        }
        if (text.is_absent()) {
          return raise(thread, TypeError, "expected a message argument");
        }
        const Value values[] = {text, module.or_else(None), file.or_else(None)};
        const Ref names = KR_TRY(make_tuple(thread, {"name"_name, "path"_name}));
        raise_exception(thread, KR_TRY(call(thread, cls, Arguments(values, 1, names))));
        return Error{};
      },
      type, Optional{message}, Optional{name}, Optional{path});
}

PyObject* PyErr_SetImportError(PyObject* message, PyObject* name, PyObject* path) {
  return PyErr_SetImportErrorSubclass(PyExc_ImportError, message, name, path);
}

int PyErr_GivenExceptionMatches(PyObject* given, PyObject* expected) {
  if (given == nullptr || expected == nullptr) {
    return 0;
  }
  if (PyTuple_Check(expected)) {
    const std::span options(as<PyTupleObject>(expected).ob_item, Py_SIZE(expected));
    return std::ranges::any_of(
        options, [&](PyObject* each) { return PyErr_GivenExceptionMatches(given, each) != 0; });
  }
  PyObject* const type = PyExceptionInstance_Check(given) ? as_object(Py_TYPE(given)) : given;
  return type == expected ||
         (PyExceptionClass_Check(type) && PyExceptionClass_Check(expected) &&
          PyType_IsSubtype(&as<PyTypeObject>(type), &as<PyTypeObject>(expected)) != 0);
}

int PyErr_ExceptionMatches(PyObject* expected) {
  return PyErr_GivenExceptionMatches(PyErr_Occurred(), expected);
}

// ---- An exception as three objects ----

void PyErr_Fetch(PyObject** type, PyObject** value, PyObject** traceback) {
  split(PyErr_GetRaisedException(), type, value, traceback);
}

void PyErr_Restore(PyObject* type, PyObject* value, PyObject* traceback) {
  const Owned given[] = {Owned(type), Owned(value), Owned(traceback)};
  PyErr_Clear();
  Owned exception(type != nullptr ? api(instantiate, type, Optional{value}) : nullptr);
  if (exception != nullptr &&
      PyException_SetTraceback(exception, traceback != nullptr ? traceback : Py_None) == 0) {
    PyErr_SetRaisedException(exception.leak());
  }
}

void PyErr_NormalizeException(PyObject** type, PyObject** value, PyObject** /*traceback*/) {
  if (*type == nullptr || !PyExceptionClass_Check(*type)) {
    return;
  }
  PyObject* const made = api(instantiate, *type, Optional{*value});
  Py_XSETREF(*value, made != nullptr ? made : PyErr_GetRaisedException());
  Py_SETREF(*type, Py_NewRef(Py_TYPE(*value)));
}

// ---- The one that is being handled ----

PyObject* PyErr_GetHandledException() {
  return api([](Thread& thread) -> Result<PyObject*> {
    const Value handled = handled_exception(thread);
    return handled ? KR_TRY(to_c(thread, handled)) : nullptr;
  });
}

// The innermost level of the chain is Krait's, unless C code has made one or written to its own.
// C's has a copy even then, until the call returns, since mypyc reads it there.
void PyErr_SetHandledException(PyObject* given) {
  PyObject* const exception = given != Py_None ? given : nullptr;
  CThread& state = c_thread();
  PyObject*& in_c = state.exc_info->exc_value;
  if (state.exc_info == &state.exc_state && state.copy_of_handled == nullptr &&
      (in_c == nullptr || in_c == Py_None)) {
    present_visit(state)->has_lent_base = true;
    state.copy_of_handled = &state.exc_state;
  }
  if (state.exc_info == state.copy_of_handled) {
    Thread& thread = running_thread();
    const ExceptionAside aside(thread);
    const Value value = exception != nullptr ? value_of(thread, exception) : None;
    replace(thread.handled->exception, value.is<ExceptionObject>() ? value : None);
  }
  Py_XSETREF(in_c, Py_XNewRef(exception));
}

void PyErr_GetExcInfo(PyObject** type, PyObject** value, PyObject** traceback) {
  split(PyErr_GetHandledException(), type, value, traceback);
  for (PyObject** const part : {type, traceback}) {
    *part = *part != nullptr ? *part : Py_None;
  }
}

void PyErr_SetExcInfo(PyObject* type, PyObject* value, PyObject* traceback) {
  const Owned given[] = {Owned(type), Owned(value), Owned(traceback)};
  PyErr_SetHandledException(value);
}

// ---- Reports ----

void PyErr_FormatUnraisable(const char* format, ...) {
  Owned pending(PyErr_GetRaisedException());
  if (pending == nullptr) {
    return;
  }
  va_list arguments;
  va_start(arguments, format);
  const Owned context(format != nullptr ? PyUnicode_FromFormatV(format, arguments) : nullptr);
  va_end(arguments);
  PyErr_SetRaisedException(pending.leak());
  report(context != nullptr ? context.get() : c_name("Exception ignored"_name));
}

void PyErr_WriteUnraisable(PyObject* object) {
  PyErr_FormatUnraisable(object != nullptr ? "Exception ignored in: %R" : nullptr, object);
}

void PyErr_DisplayException(PyObject* exception) {
  if (api([](Thread& thread, Value it) { return show(thread, "__excepthook__"_name, it); },
          exception) < 0) {
    PyErr_Clear();
  }
}

void PyErr_Display(PyObject* /*type*/, PyObject* value, PyObject* /*traceback*/) {
  PyErr_DisplayException(value);
}

void PyErr_PrintEx(int remembers) {
  const Owned exception(PyErr_GetRaisedException());
  if (exception == nullptr) {
    return;
  }
  if (remembers != 0) {
    PySys_SetObject("last_exc", exception);
  }
  if (api([](Thread& thread, Value it) { return show(thread, "excepthook"_name, it); },
          exception.get()) < 0) {
    PyErr_FormatUnraisable("Exception ignored in sys.excepthook");
  }
}

void PyErr_Print() {
  PyErr_PrintEx(1);
}

void _Py_FatalErrorFunc(const char* function, const char* message) {
  std::fprintf(stderr, "Fatal Python error: %s%s%s\n", function != nullptr ? function : "",
               function != nullptr ? ": " : "", message);
  std::abort();
}

void(Py_FatalError)(const char* message) {
  _Py_FatalErrorFunc(nullptr, message);
}

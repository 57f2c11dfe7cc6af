// The parts of an exception, new classes of them, and warnings.
#include <cstdarg>

#include "api/api.h"

using namespace krait;
using namespace krait::cpython;

namespace {

template <Ref ExceptionObject::*kPart>
PyObject* get_part(PyObject* exception) {
  return api(
      [](Thread& thread, Value self) -> Result<PyObject*> {
        const Value part = self.as<ExceptionObject>().*kPart;
        return part ? KR_TRY(to_c(thread, part)) : nullptr;
      },
      exception);
}

// Takes over the reference.
template <Ref ExceptionObject::*kLink>
void set_link(PyObject* exception, PyObject* other) {
  const Owned given(other);
  api(
      [](Thread& /*thread*/, Value self, Value link) {
        ExceptionObject& parts = self.as<ExceptionObject>();
        parts.suppress_context |= kLink == &ExceptionObject::cause;
        parts.*kLink = link.is<ExceptionObject>() ? link : Value();
        return Ok;
      },
      exception, Optional{other});
}

// `source` may be null.
int warn_from(PyObject* category, PyObject* message, Py_ssize_t level, PyObject* source = nullptr) {
  return api(
      [&](Thread& thread, Value cls, Value text, Value origin) -> Status {
        const Ref function = KR_TRY(import_attribute(thread, "_warnings", "warn"_name));
        KR_TRY(call(thread, function,
                    {text, cls.or_else(builtin_exception(RuntimeWarning)),
                     KR_TRY(make_int(thread, level)), origin.or_else(None)}));
        return Ok;
      },
      Optional{category}, message, Optional{source});
}

int warn_at(PyObject* category, PyObject* message, const char* file, int line, const char* module,
            PyObject* registry) {
  const Owned name(module != nullptr ? PyUnicode_FromString(module) : nullptr);
  if (module != nullptr && name == nullptr) {
    return -1;
  }
  return PyErr_WarnExplicitObject(category, message, Owned(PyUnicode_DecodeFSDefault(file)), line,
                                  name, registry);
}

PyObject* unicode_error_part(PyObject* exception, Value name) {
  if (!PyObject_TypeCheck(exception, &as<PyTypeObject>(PyExc_UnicodeError))) {
    return fail(TypeError, "expecting a UnicodeError object, got {}", type_name_of(exception));
  }
  return PyObject_GetAttr(exception, c_name(name));
}

// A start is clipped to the object's last item, and an end to its length.
int unicode_error_bound(PyObject* exception, Value name, Py_ssize_t* bound) {
  const Owned object(unicode_error_part(exception, "object"_name));
  const Owned given(object != nullptr ? unicode_error_part(exception, name) : nullptr);
  const Py_ssize_t length = given != nullptr ? PyObject_Size(object) : -1;
  const Py_ssize_t position = length >= 0 ? PyLong_AsSsize_t(given) : -1;
  if (PyErr_Occurred() != nullptr) {
    return -1;
  }
  const Py_ssize_t shift = name == "end"_name ? 1 : 0;
  *bound = length == 0 ? 0 : std::clamp(position, shift, length - 1 + shift);
  return 0;
}

int set_unicode_error_part(PyObject* exception, Value name, PyObject* made) {
  const Owned value(made);
  const bool is_ready = value != nullptr && Owned(unicode_error_part(exception, name)) != nullptr;
  return is_ready ? PyObject_SetAttr(exception, c_name(name), value) : -1;
}

}  // namespace

PyObject* PyException_GetTraceback(PyObject* exception) {
  return get_part<&ExceptionObject::traceback>(exception);
}

PyObject* PyException_GetCause(PyObject* exception) {
  return get_part<&ExceptionObject::cause>(exception);
}

PyObject* PyException_GetContext(PyObject* exception) {
  return get_part<&ExceptionObject::context>(exception);
}

PyObject* PyException_GetArgs(PyObject* exception) {
  return get_part<&ExceptionObject::arguments>(exception);
}

void PyException_SetCause(PyObject* exception, PyObject* cause) {
  set_link<&ExceptionObject::cause>(exception, cause);
}

void PyException_SetContext(PyObject* exception, PyObject* context) {
  set_link<&ExceptionObject::context>(exception, context);
}

void PyException_SetArgs(PyObject* exception, PyObject* arguments) {
  api(
      [](Thread& thread, Value self, Value items) -> Status {
        self.as<ExceptionObject>().arguments = KR_TRY(to_tuple(thread, items));
        return Ok;
      },
      exception, arguments);
}

int PyException_SetTraceback(PyObject* exception, PyObject* traceback) {
  return api(
      [](Thread& thread, Value self, Value entry) -> Status {
        if (!entry.is_absent_or_none() && !entry.is<Traceback>()) {
          return raise(thread, TypeError, "__traceback__ must be a traceback or None");
        }
        self.as<ExceptionObject>().traceback = entry.is<Traceback>() ? entry : Value();
        return Ok;
      },
      exception, Optional{traceback});
}

const char* PyExceptionClass_Name(PyObject* type) {
  return as<PyTypeObject>(type).tp_name;
}

PyObject* PyErr_NewExceptionWithDoc(const char* dotted, const char* doc, PyObject* base,
                                    PyObject* dict) {
  const char* const dot = std::strrchr(dotted, '.');
  if (dot == nullptr) {
    return fail(SystemError, "PyErr_NewException: name must be module.class");
  }
  return api(
      [&](Thread& thread, Value given_base, Value given_names) -> Ref {
        const Value parent = given_base.or_else(builtin_exception(Exception));
        const Ref bases = parent.is_tuple() ? Ref(parent) : KR_TRY(make_tuple(thread, {parent}));
        const Ref names = given_names.is_absent() ? KR_TRY(make_dict(thread)) : Ref(given_names);
        if (!find_name(names, "__module__"_name)) {
          KR_TRY(
              dict_set(thread, names, "__module__"_name, KR_TRY(make_str(thread, {dotted, dot}))));
        }
        KR_TRY(doc != nullptr
                   ? dict_set(thread, names, "__doc__"_name, KR_TRY(make_str(thread, doc)))
                   : Ok);
        return call(thread, builtin_type(KR_KIND_TYPE),
                    {KR_TRY(make_str(thread, dot + 1)), bases, names});
      },
      Optional{base}, Optional{dict});
}

PyObject* PyErr_NewException(const char* dotted, PyObject* base, PyObject* dict) {
  return PyErr_NewExceptionWithDoc(dotted, nullptr, base, dict);
}

// ---- StopIteration ----

int _PyGen_SetStopIterationValue(PyObject* value) {
  api([](Thread& thread, Value it) -> Status { return raise_with(thread, StopIteration, it); },
      value);
  return 0;
}

int _PyGen_FetchStopIterationValue(PyObject** value) {
  if (PyErr_Occurred() == nullptr) {
    *value = Py_None;
    return 0;
  }
  if (PyErr_ExceptionMatches(PyExc_StopIteration) == 0) {
    return -1;
  }
  *value = PyObject_GetAttr(Owned(PyErr_GetRaisedException()), c_name("value"_name));
  return *value != nullptr ? 0 : -1;
}

// ---- Errors of codecs ----

PyObject* PyUnicodeDecodeError_Create(const char* encoding, const char* bytes, Py_ssize_t size,
                                      Py_ssize_t start, Py_ssize_t end, const char* reason) {
  return PyObject_CallFunction(PyExc_UnicodeDecodeError, "sy#nns", encoding, bytes, size, start,
                               end, reason);
}

#define KR_UNICODE_ERROR(Kind)                                                        \
  PyObject* PyUnicode##Kind##Error_GetObject(PyObject* self) {                        \
    return unicode_error_part(self, "object"_name);                                   \
  }                                                                                   \
  PyObject* PyUnicode##Kind##Error_GetReason(PyObject* self) {                        \
    return unicode_error_part(self, "reason"_name);                                   \
  }                                                                                   \
  int PyUnicode##Kind##Error_GetStart(PyObject* self, Py_ssize_t* start) {            \
    return unicode_error_bound(self, "start"_name, start);                            \
  }                                                                                   \
  int PyUnicode##Kind##Error_GetEnd(PyObject* self, Py_ssize_t* end) {                \
    return unicode_error_bound(self, "end"_name, end);                                \
  }                                                                                   \
  int PyUnicode##Kind##Error_SetReason(PyObject* self, const char* reason) {          \
    return set_unicode_error_part(self, "reason"_name, PyUnicode_FromString(reason)); \
  }                                                                                   \
  int PyUnicode##Kind##Error_SetStart(PyObject* self, Py_ssize_t start) {             \
    return set_unicode_error_part(self, "start"_name, PyLong_FromSsize_t(start));     \
  }                                                                                   \
  int PyUnicode##Kind##Error_SetEnd(PyObject* self, Py_ssize_t end) {                 \
    return set_unicode_error_part(self, "end"_name, PyLong_FromSsize_t(end));         \
  }

KR_UNICODE_ERROR(Encode)
KR_UNICODE_ERROR(Decode)
KR_UNICODE_ERROR(Translate)

PyObject* PyUnicodeEncodeError_GetEncoding(PyObject* self) {
  return unicode_error_part(self, "encoding"_name);
}

PyObject* PyUnicodeDecodeError_GetEncoding(PyObject* self) {
  return unicode_error_part(self, "encoding"_name);
}

// ---- Warnings ----

int PyErr_WarnEx(PyObject* category, const char* message, Py_ssize_t level) {
  return warn_from(category, Owned(PyUnicode_FromString(message)), level);
}

int PyErr_WarnFormat(PyObject* category, Py_ssize_t level, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const Owned message(PyUnicode_FromFormatV(format, arguments));
  va_end(arguments);
  return warn_from(category, message, level);
}

int PyErr_ResourceWarning(PyObject* source, Py_ssize_t level, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const Owned message(PyUnicode_FromFormatV(format, arguments));
  va_end(arguments);
  return warn_from(PyExc_ResourceWarning, message, level, source);
}

int PyErr_WarnExplicitObject(PyObject* category, PyObject* message, PyObject* file, int line,
                             PyObject* module, PyObject* registry) {
  return api(
      [&](Thread& thread, Value cls, Value text, Value path, Value name, Value seen) -> Status {
        const Ref function = KR_TRY(import_attribute(thread, "warnings", "warn_explicit"_name));
        const Value all[] = {text,
                             cls.or_else(builtin_exception(RuntimeWarning)),
                             path,
                             Value::from_small_int(line),
                             name.or_else(path),
                             seen.or_else(None)};
        KR_TRY(call(thread, function, Items(all, std::size(all))));
        return Ok;
      },
      Optional{category}, message, file, Optional{module}, Optional{registry});
}

int PyErr_WarnExplicit(PyObject* category, const char* message, const char* file, int line,
                       const char* module, PyObject* registry) {
  return warn_at(category, Owned(PyUnicode_FromString(message)), file, line, module, registry);
}

int PyErr_WarnExplicitFormat(PyObject* category, const char* file, int line, const char* module,
                             PyObject* registry, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const Owned message(PyUnicode_FromFormatV(format, arguments));
  va_end(arguments);
  return warn_at(category, message, file, line, module, registry);
}

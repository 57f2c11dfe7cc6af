// The attributes of `sys`, its streams, and audit events.
#include <deque>

#include "api/arguments/building.h"
#include "api/services/services.h"
#include "forms/dicts.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// `text` may be null. If Python's stream fails, C's takes it.
void write_to(const char* name, FILE* fallback, PyObject* text) {
  const Owned stream = Owned::retain(PySys_GetObject(name));
  if (text == nullptr ||
      (stream != nullptr && PyFile_WriteObject(text, stream, Py_PRINT_RAW) == 0)) {
    return;
  }
  PyErr_Clear();
  if (const char* const bytes = PyUnicode_AsUTF8(text)) {
    std::fputs(bytes, fallback);
  }
}

[[gnu::format(printf, 3, 0)]] void print_to(const char* name, FILE* fallback, const char* format,
                                            va_list values) {
  constexpr int kMostBytes = 1000;
  char text[kMostBytes + 1] = "";
  const int size = std::vsnprintf(text, sizeof text, format, values);
  const char* const ending = size < 0 || size > kMostBytes ? "... truncated" : "";
  const KeptException kept;
  write_to(name, fallback, Owned(PyUnicode_FromFormat("%s%s", text, ending)));
}

void format_to(const char* name, FILE* fallback, const char* format, va_list values) {
  const KeptException kept;
  write_to(name, fallback, Owned(PyUnicode_FromFormatV(format, values)));
}

struct AuditHook {
  Py_AuditHookFunction function;
  void* data;
};

PyObject* tell_audit_hook(PyObject* capsule, PyObject* given) {
  const char* event = nullptr;
  PyObject* arguments = nullptr;
  if (PyArg_ParseTuple(given, "sO!", &event, &PyTuple_Type, &arguments) == 0) {
    return nullptr;
  }
  const auto& hook = *static_cast<AuditHook*>(PyCapsule_GetPointer(capsule, nullptr));
  return hook.function(event, arguments, hook.data) < 0 ? nullptr : Py_None;
}

}  // namespace

PyObject* PySys_GetObject(const char* name) {
  const KeptException kept;
  PyObject* const result = api([&](Thread& thread) -> Result<PyObject*> {
    const Value found = find_name(sys_dict, KR_TRY(intern_text(thread, name)));
    return found ? KR_TRY(lend_from_dict(thread, KR_TRY(borrow_twin(thread, sys_dict)), found))
                 : nullptr;
  });
  if (PyErr_Occurred() != nullptr) {
    PyErr_FormatUnraisable("Exception ignored in PySys_GetObject()");
  }
  return result;
}

int PySys_SetObject(const char* name, PyObject* object) {
  return api(
      [&](Thread& thread, Value value) -> Status {
        PyObject* const dict = KR_TRY(borrow_twin(thread, sys_dict));
        KR_TRY(store_in_dict(thread, dict, KR_TRY(intern_text(thread, name)), value));
        if (object != nullptr) {
          note_stored(dict, object);
        }
        return Ok;
      },
      Optional{object});
}

PyObject* PySys_GetXOptions() {
  if (PyObject* const options = PySys_GetObject("_xoptions");
      options != nullptr && PyDict_Check(options)) {
    return options;
  }
  const Owned options(PyDict_New());
  return options != nullptr && PySys_SetObject("_xoptions", options) == 0 ? options.get() : nullptr;
}

void PySys_WriteStdout(const char* format, ...) {
  va_list values;
  va_start(values, format);
  print_to("stdout", stdout, format, values);
  va_end(values);
}

void PySys_WriteStderr(const char* format, ...) {
  va_list values;
  va_start(values, format);
  print_to("stderr", stderr, format, values);
  va_end(values);
}

void PySys_FormatStdout(const char* format, ...) {
  va_list values;
  va_start(values, format);
  format_to("stdout", stdout, format, values);
  va_end(values);
}

void PySys_FormatStderr(const char* format, ...) {
  va_list values;
  va_start(values, format);
  format_to("stderr", stderr, format, values);
  va_end(values);
}

int PySys_AuditTuple(const char* event, PyObject* arguments) {
  if (arguments != nullptr && !PyTuple_Check(arguments)) {
    return fail(TypeError, "args must be tuple, got {}", type_name_of(arguments));
  }
  const auto announce = [&](Thread& thread, Value tuple) -> Status {
    return raise_audit_event(thread, KR_TRY(intern_text(thread, event)),
                             tuple.is_absent() ? Items() : tuple_items(tuple));
  };
  return is_audited() ? api(announce, Optional{arguments}) : 0;
}

int PySys_Audit(const char* event, const char* format, ...) {
  if (!is_audited()) {
    return 0;
  }
  va_list values;
  va_start(values, format);
  const Owned arguments(build_arguments(format, values));
  va_end(values);
  return arguments != nullptr ? PySys_AuditTuple(event, arguments) : -1;
}

// It takes its turn among Python's hooks, where CPython would call it before them all.
int PySys_AddAuditHook(Py_AuditHookFunction function, void* data) {
  static PyMethodDef definition{"audit_hook", tell_audit_hook, METH_VARARGS, nullptr};
  static auto& hooks = *new std::deque<AuditHook>;
  const Owned capsule(
      PyCapsule_New(&hooks.emplace_back(AuditHook{function, data}), nullptr, nullptr));
  const Owned hook(capsule != nullptr ? PyCFunction_New(&definition, capsule) : nullptr);
  return api(
      [](Thread& thread, Value callable) -> Status {
        KR_TRY(call_in_module(thread, "sys", "addaudithook"_name, {callable}));
        return Ok;
      },
      hook.get());
}

// Variables that are objects: cells and context variables.
#include "api/services/services.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// Raises TypeError if not.
bool is_a(PyObject* object, PyTypeObject& type, const char* name) {
  if (!Py_IS_TYPE(object, &type)) [[unlikely]] {
    fail(TypeError, "an instance of {} was expected", name);
    return false;
  }
  return true;
}

// A new reference to the result of a method.
template <class... Objects>
PyObject* ask(Value name, Objects... objects) {
  return api([&](Thread& thread, auto... values) { return call_method(thread, name, {values...}); },
             objects...);
}

int status_of(PyObject* result) {
  return Owned(result) != nullptr ? 0 : -1;
}

}  // namespace

// ---- Cells ----

PyObject* PyCell_New(PyObject* content) {
  return api([](Thread& thread, Value value) { return make_cell(thread, value.or_else({})); },
             Optional{content});
}

PyObject* PyCell_Get(PyObject* cell) {
  const auto get = [](Thread& thread, Value self) -> Result<PyObject*> {
    const Value content = self.as<Cell>().value;
    return content ? KR_TRY(to_c(thread, content)) : nullptr;
  };
  return PyCell_Check(cell) ? api(get, cell) : fail_bad_call();
}

int PyCell_Set(PyObject* cell, PyObject* content) {
  const auto set = [](Thread& /*thread*/, Value self, Value value) {
    replace(self.as<Cell>().value, value.or_else({}));
    return Ok;
  };
  return PyCell_Check(cell) ? api(set, cell, Optional{content}) : fail_bad_call();
}

// ---- Contexts ----

PyObject* PyContext_New() {
  return PyObject_CallNoArgs(as_object(&PyContext_Type));
}

PyObject* PyContext_Copy(PyObject* context) {
  return is_a(context, PyContext_Type, "Context") ? ask("copy"_name, context) : nullptr;
}

PyObject* PyContext_CopyCurrent() {
  return api([](Thread& thread) -> Ref {
    static Value copy;  // an event loop calls it for each callback
    if (!copy) {
      copy = KR_TRY(import_attribute(thread, "_contextvars", "copy_context"_name)).leak();
    }
    return call(thread, copy, {});
  });
}

int PyContext_Enter(PyObject* context) {
  return is_a(context, PyContext_Type, "Context") ? status_of(ask("_enter"_name, context)) : -1;
}

int PyContext_Exit(PyObject* context) {
  return is_a(context, PyContext_Type, "Context") ? status_of(ask("_exit"_name, context)) : -1;
}

PyObject* PyContextVar_New(const char* name, PyObject* fallback) {
  return api(
      [&](Thread& thread, Value type, Value value) -> Ref {
        const Ref text = KR_TRY(decode_utf8(thread, name));
        const Ref keywords =
            value.is_absent() ? Ref() : KR_TRY(make_tuple(thread, {"default"_name}));
        const Value values[] = {text, value};
        return call(thread, type, Arguments(values, 1, keywords));
      },
      &PyContextVar_Type, Optional{fallback});
}

int PyContextVar_Get(PyObject* variable, PyObject* fallback, PyObject** result) {
  *result = nullptr;
  const auto get = [&](Thread& thread, Value self, Value given) -> Status {
    const Value values[] = {self, given};
    static const Value kGet = Ref(find_in_type(class_of(self), "get"_name)).leak();
    const Ref value = call_native(thread, *kGet.as<NativeMethod>().native,
                                  Items(values, given.is_absent() ? 1 : 2));
    if (!value) {
      return Status(catch_exception(thread, LookupError));
    }
    *result = KR_TRY(to_c(thread, value));
    return Ok;
  };
  return is_a(variable, PyContextVar_Type, "ContextVar") ? api(get, variable, Optional{fallback})
                                                         : -1;
}

PyObject* PyContextVar_Set(PyObject* variable, PyObject* value) {
  return is_a(variable, PyContextVar_Type, "ContextVar") ? ask("set"_name, variable, value)
                                                         : nullptr;
}

int PyContextVar_Reset(PyObject* variable, PyObject* token) {
  const bool is_valid =
      is_a(variable, PyContextVar_Type, "ContextVar") && is_a(token, PyContextToken_Type, "Token");
  return is_valid ? status_of(ask("reset"_name, variable, token)) : -1;
}

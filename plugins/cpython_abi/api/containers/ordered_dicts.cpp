// `collections.OrderedDict`. The rest of its API is macros for that of dicts.
#include "api/api.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// Whatever a subclass overrides. The first argument is the object.
Status call_own_method(Thread& thread, Value name, Arguments arguments) {
  const Value type = KR_TRY(value_of(thread, as_object(&PyODict_Type)));
  KR_TRY(call(thread, find_in_type(type.as<Type>(), name), arguments));
  return Ok;
}

}  // namespace

PyObject* PyODict_New() {
  return PyObject_CallNoArgs(as_object(&PyODict_Type));
}

int PyODict_SetItem(PyObject* dict, PyObject* key, PyObject* item) {
  return api(
      [](Thread& thread, Value self, Value name, Value value) {
        return call_own_method(thread, "__setitem__"_name, {self, name, value});
      },
      dict, key, item);
}

int PyODict_DelItem(PyObject* dict, PyObject* key) {
  return api(
      [](Thread& thread, Value self, Value name) {
        return call_own_method(thread, "__delitem__"_name, {self, name});
      },
      dict, key);
}

// `pickle.PickleBuffer`, which is the module `_pickle`'s own type.
#include "api/services/services.h"

using namespace krait;
using namespace krait::cpython;

namespace {

Status require_pickle_buffer(Thread& thread, Value object) {
  const Ref type = KR_TRY(import_attribute(thread, "_pickle", "PickleBuffer"_name));
  if (class_of(object) != type) {
    return raise(thread, TypeError, "expected PickleBuffer, {!t} found", object);
  }
  return Ok;
}

// All that it holds is a memoryview, whose twin has a description that lasts until the release.
Result<const Py_buffer*> describe(Thread& thread, Value object) {
  KR_TRY(require_pickle_buffer(thread, object));
  const Ref held = KR_TRY(call_in_module(thread, "gc", "get_referents"_name, {object}));
  const Ref parts = KR_TRY(call(thread, builtin_type(KR_KIND_TUPLE), {held}));
  for (const Value part : tuple_items(parts)) {
    if (PyObject* const twin = KR_TRY(borrow_twin(thread, part)); PyMemoryView_Check(twin)) {
      return PyMemoryView_GET_BUFFER(twin);
    }
  }
  return raise(thread, ValueError, "operation forbidden on released PickleBuffer object");
}

}  // namespace

PyObject* PyPickleBuffer_FromObject(PyObject* object) {
  return api(
      [](Thread& thread, Value lender) {
        return call_in_module(thread, "_pickle", "PickleBuffer"_name, {lender});
      },
      object);
}

const Py_buffer* PyPickleBuffer_GetBuffer(PyObject* object) {
  return api(describe, object);
}

int PyPickleBuffer_Release(PyObject* object) {
  return api(
      [](Thread& thread, Value self) -> Status {
        KR_TRY(require_pickle_buffer(thread, self));
        KR_TRY(call(thread, KR_TRY(get_attribute(thread, self, "release"_name)), {}));
        return Ok;
      },
      object);
}

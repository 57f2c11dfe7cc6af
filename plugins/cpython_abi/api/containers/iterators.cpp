// The iterator protocols, by the slots.
#include "api/containers/containers.h"

using namespace krait;
using namespace krait::cpython;

namespace {

// 1, with an item; 0 at the end; or -1.
KR_ALWAYS_INLINE int advance(PyObject* iterator, PyObject*& item) {
  item = Py_TYPE(iterator)->tp_iternext(iterator);
  if (item != nullptr) [[likely]] {
    return 1;
  }
  if (PyErr_Occurred() != nullptr && PyErr_ExceptionMatches(PyExc_StopIteration) == 0) {
    return -1;
  }
  PyErr_Clear();
  return 0;
}

}  // namespace

int PyIter_Check(PyObject* object) {
  const iternextfunc next = Py_TYPE(object)->tp_iternext;
  return next != nullptr && next != _PyObject_NextNotImplemented;
}

int PyAIter_Check(PyObject* object) {
  const unaryfunc next = slot_in(Py_TYPE(object)->tp_as_async, &PyAsyncMethods::am_anext);
  return next != nullptr && next != _PyObject_NextNotImplemented;
}

PyObject* PyObject_GetIter(PyObject* iterable) {
  const getiterfunc start = Py_TYPE(iterable)->tp_iter;
  if (start == nullptr && PySequence_Check(iterable) != 0) {
    return PySeqIter_New(iterable);
  }
  if (start == nullptr) {
    return fail(TypeError, "'{}' object is not iterable", type_name_of(iterable));
  }
  Owned iterator(start(iterable));
  if (iterator != nullptr && PyIter_Check(iterator) == 0) {
    return fail(TypeError, "iter() returned non-iterator of type '{}'", type_name_of(iterator));
  }
  return iterator.leak();
}

PyObject* PyObject_GetAIter(PyObject* iterable) {
  const unaryfunc start = slot_in(Py_TYPE(iterable)->tp_as_async, &PyAsyncMethods::am_aiter);
  if (start == nullptr) {
    return fail(TypeError, "'{}' object is not an async iterable", type_name_of(iterable));
  }
  Owned iterator(start(iterable));
  if (iterator != nullptr && PyAIter_Check(iterator) == 0) {
    return fail(TypeError, "aiter() returned not an async iterator of type '{}'",
                type_name_of(iterator));
  }
  return iterator.leak();
}

PyObject* PyIter_Next(PyObject* iterator) {
  PyObject* item = nullptr;
  advance(iterator, item);
  return item;
}

int PyIter_NextItem(PyObject* iterator, PyObject** item) {
  if (Py_TYPE(iterator)->tp_iternext == nullptr) {
    *item = nullptr;
    return fail(TypeError, "expected an iterator, got '{}'", type_name_of(iterator));
  }
  return advance(iterator, *item);
}

// Krait's generators are asked directly, since their `tp_iternext` drops what they return.
PySendResult PyIter_Send(PyObject* iterator, PyObject* argument, PyObject** result) {
  const sendfunc send = slot_in(Py_TYPE(iterator)->tp_as_async, &PyAsyncMethods::am_send);
  if (send != nullptr && is_foreign(iterator)) {
    return send(iterator, argument, result);
  }
  bool has_finished = false;
  *result = api([&](Thread& thread, Value receiver,
                    Value value) { return send_value(thread, receiver, value, &has_finished); },
                iterator, argument);
  if (*result == nullptr) {
    return PYGEN_ERROR;
  }
  return has_finished ? PYGEN_RETURN : PYGEN_NEXT;
}

// Not through `iter`, since this is how a type such as NumPy's array implements `__iter__`.
PyObject* PySeqIter_New(PyObject* sequence) {
  const auto start = [](Thread& thread, Value type, Value items) -> Ref {
    auto iterator = KR_TRY(allocate_builtin<SequenceIterator>(thread, type.as<Type>()));
    iterator->sequence = items;
    return iterator;
  };
  return PySequence_Check(sequence) != 0 ? api(start, &PySeqIter_Type, sequence) : fail_bad_call();
}

PyObject* PyCallIter_New(PyObject* callable, PyObject* sentinel) {
  return api(
      [](Thread& thread, Value function, Value last) -> Ref {
        return call(thread, KR_TRY(builtin_function(thread, "iter"_name)), {function, last});
      },
      callable, sentinel);
}

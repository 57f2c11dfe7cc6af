// Lists. These work on the C array, which `list_in_c` makes the truth.
#include "api/containers/containers.h"

using namespace krait;
using namespace krait::cpython;

namespace {

PyListObject* open_list(PyObject* object) {
  return object != nullptr && PyList_Check(object) ? list_in_c(object) : fail_bad_call();
}

// Replaces `list[start:stop]`.
int replace_run(PyObject* object, Py_ssize_t start, Py_ssize_t stop, Objects items) {
  PyListObject* const list = open_list(object);
  if (list == nullptr) {
    return -1;
  }
  const Objects old = clipped(array_of(object), start, stop);
  return splice_list(*list, old.data() - list->ob_item, old.size(), items) ? 0 : fail_no_memory();
}

int replace_run_by_sequence(PyObject* list, Py_ssize_t start, Py_ssize_t stop, PyObject* source) {
  const Owned items(source == list ? PyList_AsTuple(list)
                                   : PySequence_Fast(source, "can only assign an iterable"));
  return items != nullptr ? replace_run(list, start, stop, array_of(items)) : -1;
}

}  // namespace

PyObject* krait::cpython::list_from(Objects items) {
  PyObject* const list = PyList_New(std::ssize(items));
  if (list != nullptr) {
    std::ranges::transform(items, as<PyListObject>(list).ob_item, _Py_XNewRef);
  }
  return list;
}

PyObject* PyList_New(Py_ssize_t size) {
  if (size < 0) {
    return fail_bad_call();
  }
  void* const items = size != 0 ? PyObject_Calloc(size, sizeof(PyObject*)) : nullptr;
  PyObject* const object = size == 0 || items != nullptr
                               ? allocate_instance_of(PyList_Type, sizeof(PyListObject))
                               : nullptr;
  if (object == nullptr) [[unlikely]] {
    PyObject_Free(items);
    return fail_no_memory();
  }
  PyListObject& list = as<PyListObject>(object);
  list.ob_item = static_cast<PyObject**>(items);
  list.allocated = size;
  Py_SET_SIZE(object, size);
  PyObject_GC_Track(object);
  return object;
}

Py_ssize_t PyList_Size(PyObject* list) {
  return open_list(list) != nullptr ? Py_SIZE(list) : -1;
}

PyObject* PyList_GetItem(PyObject* object, Py_ssize_t index) {
  const PyListObject* const list = open_list(object);
  if (list == nullptr) {
    return nullptr;
  }
  if (!is_within(index, object)) {
    return fail(IndexError, "list index out of range");
  }
  return list->ob_item[index];
}

PyObject* PyList_GetItemRef(PyObject* list, Py_ssize_t index) {
  if (!PyList_Check(list)) {
    return fail(TypeError, "expected a list");
  }
  return Py_XNewRef(PyList_GetItem(list, index));
}

int PyList_SetItem(PyObject* object, Py_ssize_t index, PyObject* given) {
  Owned item(given);
  const PyListObject* const list = open_list(object);
  if (list == nullptr) {
    return -1;
  }
  if (!is_within(index, object)) {
    return fail(IndexError, "list assignment index out of range");
  }
  Py_XDECREF(std::exchange(list->ob_item[index], item.leak()));
  return 0;
}

int PyList_Append(PyObject* object, PyObject* item) {
  PyListObject* const list = item != nullptr ? open_list(object) : fail_bad_call();
  if (list == nullptr) {
    return -1;
  }
  const Py_ssize_t size = Py_SIZE(object);
  if (size < list->allocated) [[likely]] {
    Py_SET_SIZE(object, size + 1);
  } else if (!resize_list(*list, size + 1)) {
    return fail_no_memory();
  }
  list->ob_item[size] = Py_NewRef(item);
  return 0;
}

int PyList_Insert(PyObject* list, Py_ssize_t index, PyObject* item) {
  if (item == nullptr) {
    return fail_bad_call();
  }
  if (open_list(list) == nullptr) {
    return -1;
  }
  const Py_ssize_t place = index < 0 ? index + Py_SIZE(list) : index;
  return replace_run(list, place, place, {&item, 1});
}

int PyList_Extend(PyObject* list, PyObject* iterable) {
  if (open_list(list) == nullptr) {
    return -1;
  }
  if (iterable == list || is_plain_sequence(iterable)) {
    return replace_run_by_sequence(list, PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, iterable);
  }
  const Owned iterator(PyObject_GetIter(iterable));
  if (iterator == nullptr) {
    return -1;
  }
  while (true) {
    PyObject* next = nullptr;
    if (const int outcome = PyIter_NextItem(iterator, &next); outcome <= 0) {
      return outcome;
    }
    if (PyList_Append(list, Owned(next)) < 0) {
      return -1;
    }
  }
}

int PyList_Clear(PyObject* list) {
  return replace_run(list, 0, PY_SSIZE_T_MAX, {});
}

PyObject* PyList_GetSlice(PyObject* list, Py_ssize_t start, Py_ssize_t stop) {
  return open_list(list) != nullptr ? list_from(clipped(array_of(list), start, stop)) : nullptr;
}

int PyList_SetSlice(PyObject* list, Py_ssize_t start, Py_ssize_t stop, PyObject* items) {
  if (!PyList_Check(list)) {
    return fail_bad_call();
  }
  return items != nullptr ? replace_run_by_sequence(list, start, stop, items)
                          : replace_run(list, start, stop, {});
}

int PyList_Sort(PyObject* list) {
  if (open_list(list) == nullptr) {
    return -1;
  }
  const auto sort = [](Thread& thread, Value self) -> Status {
    KR_TRY(call_builtin(thread, KR_KIND_LIST, "sort"_name, {self}));
    return Ok;
  };
  return api(sort, list) == 0 && list_in_c(list) != nullptr ? 0 : -1;
}

int PyList_Reverse(PyObject* object) {
  const PyListObject* const list = open_list(object);
  if (list == nullptr) {
    return -1;
  }
  std::reverse(list->ob_item, list->ob_item + Py_SIZE(object));
  return 0;
}

PyObject* PyList_AsTuple(PyObject* list) {
  return open_list(list) != nullptr ? tuple_from(array_of(list)) : nullptr;
}

// Tuples and slices. They do not change, so each half has its own references to the items.
#include "forms/form.h"

namespace krait::cpython {
namespace {

std::span<PyObject*> c_items(PyObject* tuple) {
  return {as<PyTupleObject>(tuple).ob_item, static_cast<size_t>(Py_SIZE(tuple))};
}

PyObject* allocate_tuple_twin(Thread& thread, Value value, PyTypeObject* type) {
  return allocate_for(thread, type, value.as<Tuple>().size);
}

Status fill_tuple(Thread& thread, Value value, PyObject* object) {
  as<PyTupleObject>(object).ob_hash = -1;
  PyObject** slot = c_items(object).data();
  for (const Value item : value.as<Tuple>().items()) {
    KR_TRY(fill_field(thread, *slot++, item));
  }
  return Ok;
}

RefTo<Tuple> allocate_tuple_of(Thread& thread, Type& type, size_t size) {
  if (&type == world().types[KR_KIND_TUPLE]) {
    return allocate_tuple(thread, size);
  }
  auto* tuple =
      static_cast<Tuple*>(KR_TRY(allocate_subclass_instance(thread, type, size * sizeof(Value))));
  tuple->size = size;
  tuple->hash = -1;
  return RefTo<Tuple>(Ref::adopt(Value(*tuple)));
}

Error raise_unfilled(Thread& thread) {
  return raise(thread, SystemError, "an extension passed on a tuple that it has not filled");
}

Ref build_tuple(Thread& thread, PyObject* object, Type& type) {
  RefTo<Tuple> tuple = KR_TRY(allocate_tuple_of(thread, type, c_items(object).size()));
  Value* slot = tuple->slots();
  for (PyObject* const item : c_items(object)) {
    if (item == nullptr) {
      return raise_unfilled(thread);
    }
    *slot++ = Ref(KR_TRY(value_of(thread, item))).leak();
  }
  return tuple;
}

Ref move_tuple(Thread& thread, PyObject* object) {
  RefTo<Tuple> tuple = KR_TRY(allocate_tuple(thread, c_items(object).size()));
  Value* slot = tuple->slots();
  for (PyObject*& item : c_items(object)) {
    if (item == nullptr) {
      return raise_unfilled(thread);
    }
    *slot++ = KR_TRY(adopt(thread, std::exchange(item, nullptr))).leak();
  }
  return tuple;
}

void release_tuple(PyObject* object) {
  for (PyObject* const item : c_items(object)) {
    Py_XDECREF(item);
  }
}

int traverse_tuple(PyObject* object, visitproc visit, void* arg) {
  for (PyObject* const item : c_items(object)) {
    Py_VISIT(item);
  }
  return 0;
}

Status fill_slice(Thread& thread, Value value, PyObject* object) {
  const Slice& slice = value.as<Slice>();
  auto& twin = as<PySliceObject>(object);
  KR_TRY(fill_field(thread, twin.start, slice.start));
  KR_TRY(fill_field(thread, twin.stop, slice.stop));
  return fill_field(thread, twin.step, slice.step);
}

Ref build_slice(Thread& thread, PyObject* object, Type& /*type*/) {
  const auto& slice = as<PySliceObject>(object);
  return make_slice(thread, KR_TRY(value_of(thread, slice.start)),
                    KR_TRY(value_of(thread, slice.stop)), KR_TRY(value_of(thread, slice.step)));
}

constexpr size_t kSliceReferences[] = {
    offsetof(PySliceObject, start), offsetof(PySliceObject, stop), offsetof(PySliceObject, step)};

}  // namespace

// Its items lead to nothing more, so it can be in no cycle, and needs no tracking.
PyObject* pair_flat_tuple(Thread& thread, Tuple& tuple) {
  Owned twin(allocate_instance_of(PyTuple_Type, kTupleForm.size + tuple.size * sizeof(PyObject*)));
  if (twin == nullptr) [[unlikely]] {
    raise_no_memory(thread);
    return nullptr;
  }
  auto& filled = as<PyTupleObject>(twin);
  filled.ob_hash = -1;
  filled.ob_base.ob_size = 0;
  PyObject** slot = filled.ob_item;
  for (const Value item : tuple.items()) {
    if ((*slot++ = to_c(thread, item)) == nullptr) [[unlikely]] {
      return nullptr;
    }
    ++filled.ob_base.ob_size;
  }
  join_builtin(tuple, twin, record_of(twin), Holder::kKrait);
  return twin.leak();
}

void deallocate_tuple(PyObject* object) {
  PyObject_GC_UnTrack(object);
  release_tuple(object);
  Py_TYPE(object)->tp_free(object);
}

bool was_refilled(Thread& thread, Value tuple, PyObject* object) {
  if (!find_record(object)->has(kOwnsTwin)) {
    return false;
  }
  const Value* known = tuple.as<Tuple>().slots();
  for (PyObject* const item : c_items(object)) {
    // Inner tuples are not looked into, since they may nest to any depth.
    if (item == nullptr ||
        (may_be_refilled(item) ? known_value_of(item) : value_of(thread, item)) != *known++) {
      take_exception(thread);
      return true;
    }
  }
  return false;
}

const Form kTupleForm{.type = &PyTuple_Type,
                      .size = offsetof(PyTupleObject, ob_item),
                      .item_size = sizeof(PyObject*),
                      .flags = Py_TPFLAGS_TUPLE_SUBCLASS,
                      .nests = true,
                      .allocate = allocate_tuple_twin,
                      .fill = fill_tuple,
                      .build = build_tuple,
                      .move = move_tuple,
                      .release = release_tuple,
                      .traverse = traverse_tuple};

const Form kSliceForm{.type = &PySlice_Type,
                      .size = sizeof(PySliceObject),
                      .references = kSliceReferences,
                      .nests = true,
                      .fill = fill_slice,
                      .build = build_slice};

}  // namespace krait::cpython

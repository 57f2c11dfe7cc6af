// Turning Krait's values into C objects, and back. A failure leaves an exception on Krait's thread.
//
// A number that Krait keeps in a word crosses as a box that is linked to nothing. Anything else
// becomes a pair: see pairs.h.
#pragma once

#include "bridge/pairs.h"

namespace krait::cpython {

inline constexpr int64_t kLeastSharedInt = -5;
inline constexpr int64_t kMostSharedInt = 256;
extern PyLongObject shared_ints[kMostSharedInt - kLeastSharedInt + 1];

// These give a new reference; or null, with no exception, if memory runs out.
PyObject* allocate_int(int64_t number);
KR_ALWAYS_INLINE PyObject* int_box(int64_t number) {
  if (number >= kLeastSharedInt && number <= kMostSharedInt) {
    return as_object(&shared_ints[number - kLeastSharedInt]);
  }
  if (static_cast<uint64_t>(number) >= PyLong_BASE) {
    return allocate_int(number);
  }
  PyObject* const box = allocate_instance_of(PyLong_Type, sizeof(PyLongObject));
  if (box != nullptr) [[likely]] {
    as<PyLongObject>(box).long_value = {1 << _PyLong_NON_SIZE_BITS, {static_cast<digit>(number)}};
  }
  return box;
}
KR_ALWAYS_INLINE PyObject* float_box(double number) {
  PyObject* const box = allocate_instance_of(PyFloat_Type, sizeof(PyFloatObject));
  if (box != nullptr) [[likely]] {
    as<PyFloatObject>(box).ob_fval = number;
  }
  return box;
}

// Releases what one of those has given.
KR_ALWAYS_INLINE void release_box(PyObject* box) {
  if (box->ob_refcnt == 1) {
    free_small_object(box);
  } else if (!is_immortal(box)) {
    --box->ob_refcnt;
  }
}

// The slow paths of what follows.
PyObject* box_immediate(Thread& thread, Value value);
PyObject* make_twin(Thread& thread, Value value);
Value find_value(Thread& thread, PyObject* object);

// The C half of a heap object. It is borrowed from the value. Null on failure.
KR_ALWAYS_INLINE PyObject* borrow_twin(Thread& thread, Value value) {
  KrObject& object = *value.object();
  if ((object.flags & kPaired) != 0 && (object.kind & ~KR_KIND_SUBCLASS) != KR_KIND_LIST) {
    return twin_of(object);
  }
  return make_twin(thread, value);
}

// A new reference; null on failure.
KR_ALWAYS_INLINE PyObject* to_c(Thread& thread, Value value) {
  return (value.bits & 7) == 0 ? Py_XNewRef(borrow_twin(thread, value))
                               : box_immediate(thread, value);
}

// Borrowed from the object; null on failure.
KR_ALWAYS_INLINE Value value_of(Thread& thread, PyObject* object) {
  if (world().arenas.has(object)) {
    const Record& record = record_before(object);
    if (record.twin && !record.has(kNeedsCare)) {
      return record.twin;
    }
  }
  return find_value(thread, object);
}

// Takes over a new reference. What nothing else refers to is moved, and leaves no pair behind.
Value adopt_as_value(Thread& thread, PyObject* object);
KR_ALWAYS_INLINE Ref adopt(Thread& thread, PyObject* object) {
  return Ref::adopt(adopt_as_value(thread, object));
}

// The two halves of a type. The first is for one that is ready.
inline Type& krait_type_of(const PyTypeObject* type) {
  return *static_cast<Type*>(type->tp_subclasses);
}
inline PyTypeObject* c_type_of(Thread& thread, Type& type) {
  return static_cast<PyTypeObject*>(type.twin != nullptr ? type.twin : make_twin(thread, type));
}

// Whether the object's type was defined by an extension, so that its slots are the truth.
inline bool is_foreign(PyObject* object) {
  const PyTypeObject* const type = Py_TYPE(object);
  return type->tp_subclasses == nullptr || krait_type_of(type).has(kForeign);
}

}  // namespace krait::cpython

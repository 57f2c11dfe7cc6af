// A form says how the instances of a built-in type look in C, and how they cross. Subclasses share
// it, whichever side defines them. Any of its functions may be null.
#pragma once

#include "bridge/crossing.h"

namespace krait::cpython {

struct Form {
  PyTypeObject* type = nullptr;  // the one that it is for, if that is exported
  size_t size = sizeof(PyObject);
  size_t item_size = 0;
  size_t vectorcall_offset = 0;
  unsigned long flags = 0;
  // The offsets of the references that the struct owns, any of which may be null.
  std::span<const size_t> references = {};
  bool nests = false;  // crossing leads to other objects, to any depth

  // From Krait to C. `fill` is called once the two are a pair. Neither runs Python code.
  PyObject* (*allocate)(Thread& thread, Value value, PyTypeObject* type) = nullptr;
  Status (*fill)(Thread& thread, Value value, PyObject* object) = nullptr;
  // From C to Krait. `move` is for an instance of exactly `type` that is about to be freed.
  Ref (*build)(Thread& thread, PyObject* object, Type& type) = nullptr;
  Ref (*move)(Thread& thread, PyObject* object) = nullptr;
  // Writes a change of the Krait half through.
  void (*refresh)(Value value, PyObject* object) = nullptr;

  // For what the struct owns besides `references`.
  void (*release)(PyObject* object) = nullptr;
  traverseproc traverse = nullptr;
  inquiry clear = nullptr;
};

// CPython has no use for `tp_cache`.
inline const Form& form_of(const PyTypeObject* type) {
  return *reinterpret_cast<const Form*>(type->tp_cache);
}
inline void set_form(PyTypeObject* type, const Form& form) {
  type->tp_cache = as_object(const_cast<Form*>(&form));
}

extern const Form kPlainForm;
extern const Form kIntForm, kFloatForm, kComplexForm;
extern const Form kStrForm, kBytesForm, kByteArrayForm, kMemoryViewForm;
extern const Form kTupleForm, kListForm, kSliceForm;
extern const Form kDictForm, kDictViewForm, kSetForm;
extern const Form kTypeForm, kModuleForm, kCellForm, kWeakReferenceForm;
extern const Form kExceptionForm, kStopIterationForm, kTracebackForm, kFrameForm, kCodeForm;
extern const Form kFunctionForm, kMethodForm, kBuiltinFunctionForm;
extern const Form kMethodDescriptorForm, kGetSetForm, kMemberForm, kSlotWrapperForm;
extern const Form kPropertyForm;
extern PyMemberDef property_members[];

// For the types of modules that are loaded later; else null.
const Form* find_datetime_form(const Type& type);
const Form* find_array_form(const Type& type);

// The slots that all built-in types share. Each goes by the object's form.
void deallocate_by_form(PyObject* object);
int traverse_by_form(PyObject* object, visitproc visit, void* arg);
int clear_by_form(PyObject* object);
// A `clear` for a form whose fields may all be null.
int clear_references(PyObject* object);

// An instance from `tp_alloc`, which the caller is to track; or null, with an exception on Krait's
// thread.
PyObject* allocate_for(Thread& thread, PyTypeObject* type, size_t item_count);
// What PyType_GenericAlloc gives, but untracked, and with no exception.
PyObject* allocate_untracked(PyTypeObject* type, size_t item_count);
// An empty instance of the type: the default of `build`.
Ref build_plainly(Thread& thread, PyObject* object, Type& type);
// An instance of `type`, from the `__new__` of its nearest built-in ancestor.
Ref construct_natively(Thread& thread, Type& type, Arguments arguments);
// Stores a new reference to `value`, or null if that is null, in a field that is null.
Status fill_field(Thread& thread, PyObject*& field, Value value);

// ---- Numbers ----

void make_shared_ints();
// Null unless the int fits in a word of Krait's.
Value find_small_int(PyObject* integer);
KR_ALWAYS_INLINE Value small_int_in(PyObject* integer) {
  const PyLongObject* const number = &as<PyLongObject>(integer);
  return _PyLong_IsCompact(number) ? Value::from_small_int(_PyLong_CompactValue(number))
                                   : find_small_int(integer);
}

// ---- Text ----

// As in CPython, the empty str, bytes and tuple, and each str of one Latin-1 character, are
// immortal. Some extensions hand them out without a count.
Status share_small_constants(Thread& thread);
inline PyObject* empty_str = nullptr;
inline PyObject* one_character_strs[0x100];

// A compact str whose characters are unwritten. Null, with no exception, if memory runs out.
PyObject* allocate_str(size_t length, Py_UCS4 largest);

// ---- Tuples ----

// The twin of a FlatTuple that has none yet, borrowed from it. Null on failure. It may throw
// std::bad_alloc.
PyObject* pair_flat_tuple(Thread& thread, Tuple& tuple);
// Its `tp_dealloc`.
void deallocate_tuple(PyObject* object);

// Whether C may change the tuple's items, as it does to reuse one that only it refers to.
inline bool may_be_refilled(PyObject* object) {
  constexpr Py_ssize_t kLargestReused = 8;
  return PyTuple_CheckExact(object) && Py_SIZE(object) <= kLargestReused;
}
bool was_refilled(Thread& thread, Value tuple, PyObject* object);

}  // namespace krait::cpython

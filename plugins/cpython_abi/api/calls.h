// Calls between the two sides, and the ways in which C passes arguments.
#pragma once

#include "api/api.h"

namespace krait::cpython {

// The `vectorcall` of the twins of callables.
PyObject* call_in_krait(PyObject* callable, PyObject* const* arguments, size_t count,
                        PyObject* keywords);
PyObject* call_bound_method(PyObject* method, PyObject* const* arguments, size_t count,
                            PyObject* keywords);
PyObject* call_c_function(PyObject* function, PyObject* const* arguments, size_t count,
                          PyObject* keywords);
PyObject* call_method_descriptor(PyObject* descriptor, PyObject* const* arguments, size_t count,
                                 PyObject* keywords);

// Borrowed arguments, as vectorcall has them.
struct CArguments {
  PyObject* const* values;
  size_t count;
  PyObject* keywords;  // a tuple of names, or null

  size_t keyword_count() const { return keywords != nullptr ? PyTuple_GET_SIZE(keywords) : 0; }
  CArguments without_first() const { return {values + 1, count - 1, keywords}; }
};

// Calls a function in whichever way its flags ask. `owner` is the class that defines it, or null.
PyObject* call_definition(const PyMethodDef& definition, PyObject* self, PyTypeObject* owner,
                          CArguments arguments);
// Calls `function(first, tuple, dict)`. The dict is null if there are no keywords.
PyObject* call_with_tuple(ternaryfunc function, PyObject* first, CArguments arguments);

// Room for the arguments of a call. Few calls have so many that it must be allocated.
template <class T>
class ArgumentArray {
 public:
  KR_ALWAYS_INLINE explicit ArgumentArray(size_t count)
      : values_(count <= std::size(nearby_) ? nearby_ : new T[count]) {}
  ArgumentArray(const ArgumentArray&) = delete;
  KR_ALWAYS_INLINE ~ArgumentArray() {
    if (values_ != nearby_) [[unlikely]] {
      delete[] values_;
    }
  }

  T* data() { return values_; }
  T& operator[](size_t index) { return values_[index]; }

 private:
  T nearby_[12];
  T* values_;
};

// Krait's arguments, for a C function. Only the boxes are owned.
class ArgumentsForC {
 public:
  KR_ALWAYS_INLINE explicit ArgumentsForC(const Arguments& given)
      : given_(given), total_(given.size() + keyword_count(given)), objects_(total_) {}
  KR_ALWAYS_INLINE ~ArgumentsForC() {
    for (size_t i = 0; i < done_; ++i) {
      if ((given_[i].bits & 3) != 0) {
        Py_DECREF(objects_[i]);
      }
    }
  }

  KR_ALWAYS_INLINE Result<CArguments> convert(Thread& thread) {
    for (; done_ < total_; ++done_) {
      const Value value = given_[done_];
      objects_[done_] =
          KR_TRY((value.bits & 7) == 0 ? borrow_twin(thread, value) : box_immediate(thread, value));
    }
    PyObject* const names =
        given_.keywords ? KR_TRY(borrow_twin(thread, given_.keywords)) : nullptr;
    return CArguments{objects_.data(), given_.size(), names};
  }

 private:
  const Arguments& given_;
  size_t total_;
  size_t done_ = 0;
  ArgumentArray<PyObject*> objects_;
};

// Calls `body(Arguments)` with `first`, unless that is null, and then C's arguments.
template <class Body>
KR_ALWAYS_INLINE Ref with_values(Thread& thread, Value first, CArguments given, Body body) {
  const size_t extra = first ? 1 : 0;
  const size_t total = given.count + given.keyword_count();
  ArgumentArray<KrValue> values(total + 1);
  values[0] = first;
  for (size_t i = 0; i < total; ++i) {
    values[extra + i] = KR_TRY(value_of(thread, given.values[i]));
  }
  const Value names = total != given.count ? KR_TRY(value_of(thread, given.keywords)) : Value();
  return body(Arguments(values.data(), extra + given.count, names));
}

// The same, for a tuple and a dict, which may be null.
class Unpacked {
 public:
  Result<Arguments> read(Thread& thread, Value first, PyObject* tuple, PyObject* dict);

 private:
  std::vector<Ref> values_;
  Ref names_;
};

}  // namespace krait::cpython

// Calls between the two sides, and the ways in which C passes arguments.
#pragma once

#include <boost/container/small_vector.hpp>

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

// PyVectorcall_Function.
KR_ALWAYS_INLINE vectorcallfunc declared_vectorcall(PyObject* callable) {
  const PyTypeObject* const type = Py_TYPE(callable);
  char* const field = reinterpret_cast<char*>(callable) + type->tp_vectorcall_offset;
  return (type->tp_flags & Py_TPFLAGS_HAVE_VECTORCALL) != 0
             ? *reinterpret_cast<vectorcallfunc*>(field)
             : nullptr;
}

// Borrowed arguments, as vectorcall has them.
struct CArguments {
  PyObject* const* values;
  size_t count;
  PyObject* keywords;  // a tuple of names, or null

  size_t keyword_count() const { return keywords != nullptr ? PyTuple_GET_SIZE(keywords) : 0; }
  CArguments without_first() const { return {values + 1, count - 1, keywords}; }
};

// Calls `function(first, tuple, dict)`. The dict is null if there are no keywords.
PyObject* call_with_tuple(ternaryfunc function, PyObject* first, const CArguments& arguments);

inline constexpr int kConventionBits =
    METH_VARARGS | METH_FASTCALL | METH_NOARGS | METH_O | METH_KEYWORDS | METH_METHOD;

template <class Function>
Function function_in(const PyMethodDef& definition) {
  return reinterpret_cast<Function>(reinterpret_cast<void (*)()>(definition.ml_meth));
}

// The slow path of what follows.
PyObject* call_any_definition(const PyMethodDef& definition, PyObject* self, PyTypeObject* owner,
                              const CArguments& given);

// Calls a function in whichever way its flags ask. `owner` is the class that defines it, or null.
KR_ALWAYS_INLINE PyObject* call_definition(const PyMethodDef& definition, PyObject* self,
                                           PyTypeObject* owner, CArguments given) {
  const int convention = definition.ml_flags & kConventionBits;
  const auto count = static_cast<Py_ssize_t>(given.count);
  if (convention == (METH_FASTCALL | METH_KEYWORDS)) {
    return function_in<PyCFunctionFastWithKeywords>(definition)(self, given.values, count,
                                                                given.keywords);
  }
  if (given.keywords == nullptr) [[likely]] {
    if (convention == METH_FASTCALL) {
      return function_in<PyCFunctionFast>(definition)(self, given.values, count);
    }
    if (count <= 1 && convention == (count == 1 ? METH_O : METH_NOARGS)) {
      return definition.ml_meth(self, count == 1 ? given.values[0] : nullptr);
    }
  }
  return call_any_definition(definition, self, owner, given);
}

// A tuple of a call's positional arguments. Few outlive the call, so the collector hears of this
// one only if it does.
class ArgumentTuple {
 public:
  // It is null, with an exception on C's thread, if memory runs out.
  explicit ArgumentTuple(const CArguments& given);
  ArgumentTuple(const ArgumentTuple&) = delete;
  ~ArgumentTuple();

  operator PyObject*() const { return tuple_; }

 private:
  PyObject* tuple_;
};

template <class T>
using ShortVector = boost::container::small_vector<T, 12>;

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

// One of Krait's values, for a C function. Only a box is owned. Null on failure.
KR_ALWAYS_INLINE PyObject* lend_argument(Thread& thread, Value value) {
  if ((value.bits & 7) == 0) {
    return borrow_twin(thread, value);
  }
  PyObject* const box = value.is_small_int() ? int_box(value.small_int()) : nullptr;
  return box != nullptr ? box : box_immediate(thread, value);
}

KR_ALWAYS_INLINE void take_back_argument(Value value, PyObject* lent) {
  if ((value.bits & 3) != 0) {
    release_box(lent);
  }
}

// Calls `body(CArguments)` with Krait's arguments, which are known to be `kCount` positional ones.
template <size_t kCount, size_t kDone = 0, class Body>
KR_ALWAYS_INLINE Ref with_objects(Thread& thread, const KrValue* values, PyObject** objects,
                                  const Body& body) {
  if constexpr (kDone == kCount) {
    return body(CArguments{objects, kCount, nullptr});
  } else {
    const Value value = values[kDone];
    PyObject* const lent = objects[kDone] = KR_TRY(lend_argument(thread, value));
    Ref result = with_objects<kCount, kDone + 1>(thread, values, objects, body);
    take_back_argument(value, lent);
    return result;
  }
}

// The same, for any arguments.
template <class Body>
KR_ALWAYS_INLINE Ref with_objects(Thread& thread, const Arguments& given, const Body& body) {
  PyObject* const names = given.keywords ? KR_TRY(borrow_twin(thread, given.keywords)) : nullptr;
  const size_t total = given.size() + keyword_count(given);
  ArgumentArray<PyObject*> objects(total);
  size_t done = 0;
  while (done < total && (objects[done] = lend_argument(thread, given[done])) != nullptr) {
    ++done;
  }
  Ref result = done == total ? body(CArguments{objects.data(), given.size(), names}) : Ref();
  while (done-- > 0) {
    take_back_argument(given[done], objects[done]);
  }
  return result;
}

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
  ShortVector<Ref> values_;
  Ref names_;
};

}  // namespace krait::cpython

// CPython's headers, against which every signature and offset here is checked, and Krait's.
#pragma once

#include <Python.h>
#include <frameobject.h>
#include <krait/module.h>
#include <krait/str_builder.h>
#include <layouts/allocation.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace krait::cpython {

template <class T>
PyObject* as_object(T* object) {
  return reinterpret_cast<PyObject*>(object);
}

template <class T>
T& as(PyObject* object) {
  return *reinterpret_cast<T*>(object);
}

// Owns a reference to a C object, or null.
class Owned {
 public:
  Owned() = default;
  Owned(Error /*unused*/) {}
  // Takes over a new reference.
  explicit Owned(PyObject* object) : object_(object) {}
  Owned(Owned&& other) noexcept : object_(other.leak()) {}
  Owned& operator=(Owned other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Owned() { Py_XDECREF(object_); }

  static Owned retain(PyObject* object) { return Owned(Py_XNewRef(object)); }
  PyObject* get() const { return object_; }
  operator PyObject*() const { return object_; }
  PyObject* leak() { return std::exchange(object_, nullptr); }

 private:
  PyObject* object_ = nullptr;
};

// The thread that holds the GIL.
inline ThreadState& running_thread() {
  return *world().thread;
}

inline bool is_immortal(PyObject* object) {
  return _Py_IsImmortal(object) != 0;
}

inline void make_immortal(PyObject* object) {
  object->ob_refcnt_full = _Py_STATIC_IMMORTAL_INITIAL_REFCNT;
}

}  // namespace krait::cpython

// What every file of the API starts from. Most functions are one call of `api`:
//
//   PyObject* PyObject_Repr(PyObject* object) {
//     return api(repr_of, object);
//   }
//
// It turns the objects into values, calls the body with the thread and those, and gives C the
// result in its own terms. An exception that the body leaves is moved to C's thread.
//
//   Ref, Value       a new reference, or null
//   Status           0, or -1
//   Result<bool>     1 or 0, or -1
//   Result<T>        a number, or -1; a pointer, or null
//
// A function that can work on the C structs alone does so, and leaves no pair behind.
#pragma once

#include "api/private.h"
#include "bridge/excursion.h"

namespace krait::cpython {

// An argument of `api` that may be null, which then becomes Absent.
struct Optional {
  PyObject* object;
};

// Raises SystemError, unless C has an exception already: then it was that which made the null.
[[gnu::cold]] Error raise_null_argument(Thread& thread);

namespace detail {

KR_ALWAYS_INLINE bool load(Thread& thread, PyObject* object, Value& value) {
  if (object == nullptr) [[unlikely]] {
    raise_null_argument(thread);
    return false;
  }
  value = value_of(thread, object);
  return static_cast<bool>(value);
}

KR_ALWAYS_INLINE bool load(Thread& thread, PyTypeObject* type, Value& value) {
  return load(thread, as_object(type), value);
}

KR_ALWAYS_INLINE bool load(Thread& thread, Optional given, Value& value) {
  value = Absent;
  return given.object == nullptr || load(thread, given.object, value);
}

PyObject* deliver_owned(Thread& thread, Value result);

KR_ALWAYS_INLINE PyObject* deliver(Thread& thread, Ref result) {
  return deliver_owned(thread, result.leak());
}

KR_ALWAYS_INLINE int deliver(Thread& thread, Status status) {
  if (!status.ok()) [[unlikely]] {
    pass_error_to_c(thread);
  }
  return status.ok() ? 0 : -1;
}

template <class T>
KR_ALWAYS_INLINE auto deliver(Thread& thread, Result<T> result) {
  using Delivered = std::conditional_t<std::is_same_v<T, bool>, int, T>;
  if (result.ok()) [[likely]] {
    return static_cast<Delivered>(result.value());
  }
  pass_error_to_c(thread);
  if constexpr (std::is_pointer_v<T>) {
    return Delivered{nullptr};
  } else {
    return static_cast<Delivered>(-1);
  }
}

template <class Object>
using AsValue = Value;

template <class Body, size_t... kIndex, class... Objects>
KR_ALWAYS_INLINE auto run(Thread& thread, Body& body, std::index_sequence<kIndex...> /*indices*/,
                          Objects... objects) {
  using Given = std::invoke_result_t<Body&, Thread&, AsValue<Objects>...>;
  using Outcome = std::conditional_t<std::is_base_of_v<Value, Given>, Ref, Given>;
  [[maybe_unused]] Value values[sizeof...(Objects) + 1];
  try {
    if ((load(thread, objects, values[kIndex]) && ...)) [[likely]] {
      return Outcome(body(thread, values[kIndex]...));
    }
  } catch (const std::bad_alloc&) {
    raise_no_memory(thread);
  }
  return Outcome(Error{});
}

}  // namespace detail

template <class Body, class... Objects>
KR_ALWAYS_INLINE auto api(Body body, Objects... objects) {
  const Reentry reentry;
  return detail::deliver(
      reentry.thread,
      detail::run(reentry.thread, body, std::index_sequence_for<Objects...>(), objects...));
}

// What `fail` gives. It converts to the failure of a C function: null, or -1.
struct Failure {
  template <class T>
  operator T() const {
    if constexpr (std::is_pointer_v<T>) {
      return nullptr;
    } else {
      return static_cast<T>(-1);
    }
  }
};

// Raises on C's thread, outside `api`. The fields are text and integers, as for `raise`.
template <class... Fields>
[[gnu::cold]] Failure fail(KrBuiltinException type, const char* pattern, const Fields&... fields) {
  const Reentry reentry;
  raise(reentry.thread, type, pattern, fields...);
  pass_error_to_c(reentry.thread);
  return {};
}
[[gnu::cold]] Failure fail_bad_call();       // as PyErr_BadInternalCall
[[gnu::cold]] Failure fail_null_argument();  // as `raise_null_argument`
[[gnu::cold]] Failure fail_no_memory();

inline const char* type_name_of(PyObject* object) {
  return Py_TYPE(object)->tp_name;
}

// The C half of a `"name"_name` literal, which is never freed.
PyObject* c_name(Value name);

// For `api`'s bodies.

// A method of a built-in type, whatever a subclass overrides. The first argument is the object.
Ref call_builtin(Thread& thread, KrKind kind, Value name, Arguments arguments);
// `module.name`.
Ref import_attribute(Thread& thread, std::string_view module, Value name);
// An attribute of `builtins`, as it was when the first extension was loaded.
Ref builtin_function(Thread& thread, Value name);
// The interned form of an attribute's name. Raises TypeError if it is no str.
Ref attribute_name(Thread& thread, Value name);
// Decodes UTF-8, strictly.
Ref decode_utf8(Thread& thread, std::string_view text);
// Text that an extension has as a `char*`, for use as a name.
Ref intern_text(Thread& thread, const char* text);

Status remember_builtins(Thread& thread);

}  // namespace krait::cpython

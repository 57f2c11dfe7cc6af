// How the parameters and results of a bound C++ function map to Python values.
//
//   parameter             accepts
//   Value                 anything; Absent if omitted
//   bool                  anything, by its truth
//   int64_t               anything with `__index__`
//   double                anything with `__float__` or `__index__`
//   std::string_view      a str, as UTF-8
//   Buffer                a bytes-like object
//   T&                    an instance of the native type that is laid out as T
//   std::optional<P>      what P accepts, or nothing
//   Arguments             last only: what `*args` and `**kwargs` took
//
// A result is a Ref, a Value, a bool, a number or a string, a Result of one, or None for a Status
// and for void.
#pragma once

#include <krait/conveniences.h>

#include <optional>

namespace krait {

// The type whose instances are laid out as T, once it has been defined.
template <class T>
inline Value native_type;

template <class T>
bool is_native(Value value) {
  if constexpr (T::kKind != KR_KIND_OTHER) {
    return value.is<T>();
  } else {
    return has_type(value, native_type<T>);
  }
}

// Which parameter is being converted, for the error message.
struct Parameter {
  const char* const* signature;
  size_t index;

  [[gnu::cold]] Error reject(Thread& thread, const char* expected, Value value) const {
    raise_wrong_argument(thread, *signature, index, expected, value);
    return {};
  }
};

// Specialize this for further parameter types. `load` fills in a `Stored`, and `get` passes it on.
template <class T>
struct Converter;

template <class T>
struct PassByValue {
  using Stored = T;
  static T&& get(T& stored) { return std::move(stored); }
};

template <>
struct Converter<Value> : PassByValue<Value> {
  static Status load(Thread& /*thread*/, Value value, Value& out, Parameter /*parameter*/) {
    out = value;
    return Ok;
  }
};

template <>
struct Converter<bool> : PassByValue<bool> {
  static Status load(Thread& thread, Value value, bool& out, Parameter /*parameter*/) {
    out = KR_TRY(is_true(thread, value));
    return Ok;
  }
};

template <>
struct Converter<int64_t> : PassByValue<int64_t> {
  static Status load(Thread& thread, Value value, int64_t& out, Parameter /*parameter*/) {
    out = value.is_small_int() ? value.small_int() : KR_TRY(to_int64(thread, value));
    return Ok;
  }
};

template <>
struct Converter<double> : PassByValue<double> {
  static Status load(Thread& thread, Value value, double& out, Parameter /*parameter*/) {
    out = value.is_immediate_float() ? value.immediate_float() : KR_TRY(to_double(thread, value));
    return Ok;
  }
};

template <>
struct Converter<std::string_view> : PassByValue<std::string_view> {
  static Status load(Thread& thread, Value value, std::string_view& out, Parameter parameter) {
    if (!value.is_str()) {
      return parameter.reject(thread, "str", value);
    }
    out = KR_TRY(str_text(thread, value));
    return Ok;
  }
};

template <>
struct Converter<Buffer> : PassByValue<Buffer> {
  static Status load(Thread& thread, Value value, Buffer& out, Parameter /*parameter*/) {
    return acquire_buffer(thread, value, &out);
  }
};

template <HeapObject T>
struct Converter<T&> {
  using Stored = T*;
  static T& get(T* stored) { return *stored; }
  static Status load(Thread& thread, Value value, T*& out, Parameter parameter) {
    if (!is_native<std::remove_const_t<T>>(value)) {
      const Value own = native_type<std::remove_const_t<T>>;  // null if another plugin defines it
      return parameter.reject(
          thread, type_name(own ? own : builtin_type(static_cast<KrKind>(T::kKind))), value);
    }
    out = &value.as<T>();
    return Ok;
  }
};

template <class T>
struct Converter<std::optional<T>> : PassByValue<std::optional<T>> {
  static Status load(Thread& thread, Value value, std::optional<T>& out, Parameter parameter) {
    return value.is_absent() ? Ok : Converter<T>::load(thread, value, out.emplace(), parameter);
  }
};

template <class T>
KR_ALWAYS_INLINE Ref to_python(Thread& thread, T&& result) {
  using Plain = std::remove_cvref_t<T>;
  if constexpr (std::is_convertible_v<T, Ref>) {
    return std::forward<T>(result);
  } else if constexpr (std::is_same_v<Plain, Status>) {
    return Ref::adopt(result.ok() ? None : Value());
  } else if constexpr (std::is_same_v<Plain, bool>) {
    return Ref::adopt(Value::from_bool(result));
  } else if constexpr (std::unsigned_integral<Plain>) {
    return make_unsigned(thread, result);
  } else if constexpr (std::integral<Plain>) {
    return make_int(thread, result);
  } else if constexpr (std::floating_point<Plain>) {
    return make_float(thread, result);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return make_str(thread, result);
  } else {
    return result.ok() ? to_python(thread, std::move(result.value())) : Error{};
  }
}

}  // namespace krait

// For modules that call the operating system: parameters that are paths, descriptors and C ints,
// and calls that may block.
#pragma once

#include <krait/module.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <vector>

namespace krait {

[[gnu::cold]] inline Error os_error(Thread& thread, int number = errno, Value filename = {}) {
  raise_from_errno(thread, number, filename);
  return {};
}

// For a call that cannot block, and reports failure by -1 and errno.
inline Result<int64_t> checked(Thread& thread, int64_t result) {
  return result == -1 ? Result<int64_t>(os_error(thread)) : result;
}

inline Status check(Thread& thread, int64_t result) {
  return result == -1 ? os_error(thread) : Ok;
}

// Runs `function` while other threads run, so it must not touch a heap object. Keeps errno.
template <class Function>
auto without_gil(Thread& thread, Function function) {
  release_gil(thread);
  const auto result = function();
  const int number = errno;
  acquire_gil(thread);
  errno = number;
  return result;
}

// Runs a system call without the GIL, and again after each signal whose handler does not raise.
// The call's own failure is left to the caller, as -1 and errno.
template <class Function>
Result<int64_t> attempt(Thread& thread, Function function) {
  while (true) {
    const int64_t result = without_gil(thread, function);
    if (result != -1 || errno != EINTR) {
      return result;
    }
    KR_TRY(handle_interrupts(thread));
  }
}

// As `attempt`, but a failure raises OSError.
template <class Function>
Result<int64_t> system_call(Thread& thread, Function function, Value filename = {}) {
  const int64_t result = KR_TRY(attempt(thread, function));
  return result == -1 ? Result<int64_t>(os_error(thread, errno, filename)) : result;
}

// As `system_call`, for a call whose result says nothing more than that it succeeded.
template <class Function>
Status perform(Thread& thread, Function function, Value filename = {}) {
  return Status(system_call(thread, function, filename).ok());
}

inline Result<bool> has_index(Thread& thread, Value value) {
  return value.is_int() ||
         (!value.is_str() && !value.is_bytes() &&
          !KR_TRY(find_special_method(thread, value, "__index__"_name)).is_absent());
}

inline Result<int> to_c_int(Thread& thread, Value value) {
  Result<int64_t> number = value.is_small_int() ? value.small_int() : to_int64(thread, value);
  if (number.ok() && number.value() >= INT_MIN && number.value() <= INT_MAX) {
    return static_cast<int>(number.value());
  }
  KR_TRY(Status(number.ok() || catch_exception(thread, OverflowError)));
  return raise(thread, OverflowError, "Python int too large to convert to C int");
}

template <>
struct Converter<int> : PassByValue<int> {
  static Status load(Thread& thread, Value value, int& out, Parameter /*parameter*/) {
    out = KR_TRY(to_c_int(thread, value));
    return Ok;
  }
};

inline Status warn_of_bool_descriptor(Thread& thread, Value value) {
  if (!value.is_bool()) {
    return Ok;
  }
  return warn(thread, builtin_exception(RuntimeWarning),
              KR_TRY(make_str(thread, "bool is used as a file descriptor")));
}

// An int, or an object with a `fileno` method.
inline Result<int> to_descriptor(Thread& thread, Value value) {
  KR_TRY(warn_of_bool_descriptor(thread, value));
  Ref number = value;
  if (!value.is_int()) {
    const Ref method = KR_TRY(find_attribute(thread, value, "fileno"_name));
    if (method.is_absent()) {
      return raise(thread, TypeError, "argument must be an int, or have a fileno() method.");
    }
    number = KR_TRY(call(thread, method, {}));
    if (!number.is_int()) {
      return raise(thread, TypeError, "fileno() returned a non-integer");
    }
  }
  const int descriptor = KR_TRY(to_c_int(thread, number));
  if (descriptor < 0) {
    return raise(thread, ValueError, "file descriptor cannot be a negative integer ({})",
                 descriptor);
  }
  return descriptor;
}

// As a parameter, what `to_descriptor` accepts.
struct Descriptor {
  int number;
  operator int() const { return number; }
};

template <>
struct Converter<Descriptor> : PassByValue<Descriptor> {
  static Status load(Thread& thread, Value value, Descriptor& out, Parameter /*parameter*/) {
    out.number = KR_TRY(to_descriptor(thread, value));
    return Ok;
  }
};

// As a parameter, a bytes-like object that may be changed.
struct WritableBuffer : Buffer {};

template <>
struct Converter<WritableBuffer> : PassByValue<WritableBuffer> {
  static Status load(Thread& thread, Value value, WritableBuffer& out, Parameter parameter) {
    if (acquire_buffer(thread, value, &out).ok() && out.writable) {
      return Ok;
    }
    KR_TRY(Status(!is_raising(thread, OSError)));  // the memory has gone
    take_exception(thread);
    return parameter.reject(thread, "read-write bytes-like object", value);
  }
};

// The str or bytes behind a path-like object; or Absent, if it is not one.
inline Ref find_path(Thread& thread, Value value) {
  if (value.is_str() || value.is_bytes()) {
    return value;
  }
  const Ref method = KR_TRY(find_special_method(thread, value, "__fspath__"_name));
  if (method.is_absent_or_none()) {
    return Absent;
  }
  Ref path = KR_TRY(call(thread, method, {}));
  if (!path.is_str() && !path.is_bytes()) {
    return raise(thread, TypeError, "expected {!t}.__fspath__() to return str or bytes, not {!t}",
                 value, path);
  }
  return path;
}

// `os.fspath`.
inline Ref to_path(Thread& thread, Value value) {
  Ref path = KR_TRY(find_path(thread, value));
  if (path.is_absent()) {
    return raise(thread, TypeError, "expected str, bytes or os.PathLike object, not {!t}", value);
  }
  return path;
}

// The system's text is UTF-8. A byte that is not becomes a lone surrogate, and comes back intact.
inline Ref decode_system_text(Thread& thread, std::string_view text) {
  if (text.find('\xed') == std::string_view::npos) {  // `make_str` lets encoded surrogates pass
    return make_str(thread, text);
  }
  const Ref bytes = KR_TRY(make_bytes(thread, text));
  return call_method(thread, "decode"_name, {bytes, "utf-8"_name, "surrogateescape"_name});
}

// `text` is a str or bytes.
inline Ref encode_system_text(Thread& thread, Value text) {
  if (text.is_bytes()) {
    return text;
  }
  const Ref encode = KR_TRY(get_attribute(thread, builtin_type(KR_KIND_STR), "encode"_name));
  return call(thread, encode, {text, "utf-8"_name, "surrogateescape"_name});
}

// A path-like object as a C string, which may be read without the GIL. Also a parameter type.
struct SystemText {
  Ref bytes;
  const char* text = nullptr;

  static Result<SystemText> of(Thread& thread, Value value) {
    Ref bytes = KR_TRY(encode_system_text(thread, KR_TRY(to_path(thread, value))));
    const std::string_view data = bytes_data(bytes);
    if (data.find('\0') != std::string_view::npos) {
      return raise(thread, ValueError, "embedded null byte");
    }
    return SystemText{std::move(bytes), data.data()};
  }
};

template <>
struct Converter<SystemText> : PassByValue<SystemText> {
  static Status load(Thread& thread, Value value, SystemText& out, Parameter /*parameter*/) {
    out = KR_TRY(SystemText::of(thread, value));
    return Ok;
  }
};

// Path-like objects as an array of C strings that ends with null, as `exec` wants it.
class SystemTexts {
 public:
  static Result<SystemTexts> of(Thread& thread, Value iterable) {
    SystemTexts result;
    const Ref items = KR_TRY(to_tuple(thread, iterable));
    for (const Value item : tuple_items(items)) {
      const SystemText& added = result.owners_.emplace_back(KR_TRY(SystemText::of(thread, item)));
      result.pointers_.insert(result.pointers_.end() - 1, const_cast<char*>(added.text));
    }
    return result;
  }

  char* const* data() const { return pointers_.data(); }

 private:
  std::vector<SystemText> owners_;
  std::vector<char*> pointers_{nullptr};
};

// Issues a ResourceWarning from a finalizer, where nobody could catch it as an error.
inline void warn_of_resource(Thread& thread, Value message) {
  if (!message || !warn(thread, builtin_exception(ResourceWarning), message).ok()) {
    report_unraisable(thread, "Exception ignored while finalizing file"_name);
  }
}

struct IntegerConstant {
  const char* name;
  int64_t value;
};

// An IntegerConstant with the name and value of a C macro.
#define KR_NAMED(name)     \
  krait::IntegerConstant { \
#name, name            \
  }

inline void define_constants(const Builder& owner, std::initializer_list<IntegerConstant> all) {
  for (const IntegerConstant& constant : all) {
    owner.attribute(constant.name, constant.value);
  }
}

}  // namespace krait

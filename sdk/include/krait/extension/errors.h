// Errors as an extension sees them: as C++ exceptions.
#pragma once

#include <krait/module.h>

#include <string>

namespace krait {

namespace detail {

// Set by a program that embeds Krait. An error may be caught after the runtime has gone.
inline bool has_runtime_ended = false;

}  // namespace detail

// A Python exception on its way through C++. If nothing catches it, Python gets it back as it was.
class PythonError : public RaisableError {
 public:
  // Takes the exception off the thread.
  explicit PythonError(Thread& thread) : PythonError(thread, take_exception(thread)) {}
  // A new one: `throw PythonError(KeyError, "no such row")`.
  PythonError(KrBuiltinException type, std::string_view message)
      : PythonError(raised(*current_thread(), type, message)) {}

  PythonError(const PythonError&) = default;
  ~PythonError() override {
    if (detail::has_runtime_ended) {
      exception_.leak();
    }
  }

  Value exception() const { return exception_; }
  bool matches(KrBuiltinException type) const {
    return exception_matches(exception_, builtin_exception(type));
  }
  void raise_on(Thread& thread) const override { restore_exception(thread, exception_); }

 private:
  PythonError(Thread& thread, Ref exception)
      : RaisableError(describe(thread, exception)), exception_(std::move(exception)) {}

  static Thread& raised(Thread& thread, KrBuiltinException type, std::string_view message) {
    raise(thread, type, "{}", message);
    return thread;
  }

  // "KeyError: 'x'".
  static std::string describe(Thread& thread, Value exception) {
    const Ref text = format(thread, "{!t}: {}", exception, exception);
    Result<std::string_view> bytes = text ? str_text(thread, text) : Error{};
    take_exception(thread);
    return bytes.ok() ? std::string(bytes.value()) : type_name(type_of(exception));
  }

  Ref exception_;
};

// The result of a service's function; or else it throws PythonError.
inline Ref or_throw(Thread& thread, Ref result) {
  return result ? std::move(result) : throw PythonError(thread);
}

inline void or_throw(Thread& thread, Status status) {
  if (!status.ok()) {
    throw PythonError(thread);
  }
}

template <class T>
T or_throw(Thread& thread, Result<T> result) {
  return result.ok() ? std::move(result.value()) : throw PythonError(thread);
}

// A value that does not suit a C++ type. The complaint goes on from a subject, such as "f()
// argument 'x'", so it reads like "must be int, not str".
class CastError : public RaisableError {
 public:
  CastError(KrBuiltinException type, const std::string& complaint)
      : RaisableError(complaint), type_(type) {}

  void raise_about(Thread& thread, std::string_view subject) const {
    raise(thread, type_, "{} {}", subject, what());
  }
  void raise_on(Thread& thread) const override { raise_about(thread, "the value"); }

 private:
  KrBuiltinException type_;
};

}  // namespace krait

// Errors as an extension sees them: as C++ exceptions.
#pragma once

#include <krait/extension/gil.h>

#include <memory>
#include <string>

namespace krait {

// A Python exception on its way through C++. If nothing catches it, Python gets it back as it was.
// It may be copied and destroyed without the GIL, and `what` needs none.
class PythonError : public RaisableError {
 public:
  // Takes the exception off the thread.
  explicit PythonError(Thread& thread) : PythonError(thread, take_exception(thread)) {}
  // A new one: `throw PythonError(KeyError, "no such row")`.
  PythonError(KrBuiltinException type, std::string_view message)
      : PythonError(raised(*current_thread(), type, message)) {}

  Value exception() const { return exception_->value(); }
  bool matches(KrBuiltinException type) const {
    return exception_matches(exception(), builtin_exception(type));
  }
  void raise_on(Thread& thread) const override { restore_exception(thread, exception()); }

 private:
  PythonError(Thread& thread, const Ref& exception)
      : RaisableError(describe(thread, exception)),
        exception_(std::make_shared<detail::Held>(exception)) {}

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

  std::shared_ptr<const detail::Held> exception_;
};

namespace detail {

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_pending(Thread& thread) {
  throw PythonError(thread);
}

}  // namespace detail

// The result of a service's function; or else it throws PythonError.
KR_ALWAYS_INLINE Ref or_throw(Thread& thread, Ref result) {
  const Value owned = result.leak();
  if (!owned) {
    detail::throw_pending(thread);
  }
  return Ref::adopt(owned);
}

inline void or_throw(Thread& thread, Status status) {
  if (!status.ok()) {
    detail::throw_pending(thread);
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
  [[noreturn, gnu::cold]] void throw_about(Thread& thread, std::string_view subject) const {
    raise_about(thread, subject);
    throw PythonError(thread);
  }
  void raise_on(Thread& thread) const override { raise_about(thread, "the value"); }

 private:
  KrBuiltinException type_;
};

}  // namespace krait

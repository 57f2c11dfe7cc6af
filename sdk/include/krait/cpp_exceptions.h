// No C++ exception may cross the ABI, so each becomes a Python exception at the edge:
//
//   std::bad_alloc, length_error                         MemoryError
//   std::invalid_argument, domain_error, range_error     ValueError
//   std::out_of_range                                    IndexError
//   std::overflow_error                                  OverflowError
//   std::system_error with an errno                      OSError, or its subclass for that errno
//   any other                                            RuntimeError
#pragma once

#include <krait/errors.h>

#include <new>
#include <stdexcept>
#include <system_error>

namespace krait {

// A C++ exception that knows what to raise in Python.
class RaisableError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  virtual void raise_on(Thread& thread) const = 0;
};

namespace detail {

// Raises the exception being handled, and returns true, if it is of the translator's class.
struct Translator {
  bool (*translate)(Thread& thread);
  const Translator* next;
};

inline const Translator* translators = nullptr;

inline void raise_system_error(Thread& thread, const std::system_error& error) {
  const std::error_condition condition = error.code().default_error_condition();
  if (condition.category() != std::generic_category()) {
    raise(thread, RuntimeError, "{}", error.what());
  } else if (const Ref message = make_str(thread, error.what())) {
    const Value number = Value::from_small_int(condition.value());
    if (const Ref exception = call(thread, builtin_exception(OSError), {number, message})) {
      raise_exception(thread, exception);
    }
  }
}

}  // namespace detail

// Call this in a `catch` block. It takes the place of any Python exception that is pending.
[[gnu::cold, gnu::noinline]] inline void raise_cpp_exception(Thread& thread) noexcept {
  take_exception(thread);
  for (const detail::Translator* each = detail::translators; each != nullptr; each = each->next) {
    if (each->translate(thread)) {
      return;
    }
  }
  try {
    throw;
  } catch (const RaisableError& error) {
    error.raise_on(thread);
  } catch (const std::bad_alloc&) {
    raise_no_memory(thread);
  } catch (const std::length_error&) {
    raise_no_memory(thread);
  } catch (const std::invalid_argument& error) {
    raise(thread, ValueError, "{}", error.what());
  } catch (const std::domain_error& error) {
    raise(thread, ValueError, "{}", error.what());
  } catch (const std::range_error& error) {
    raise(thread, ValueError, "{}", error.what());
  } catch (const std::out_of_range& error) {
    raise(thread, IndexError, "{}", error.what());
  } catch (const std::overflow_error& error) {
    raise(thread, OverflowError, "{}", error.what());
  } catch (const std::system_error& error) {
    detail::raise_system_error(thread, error);
  } catch (const std::exception& error) {
    raise(thread, RuntimeError, "{}", error.what());
  } catch (...) {
    raise(thread, RuntimeError, "a C++ exception that is no std::exception");
  }
}

}  // namespace krait

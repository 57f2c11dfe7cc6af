// Raising and catching Python exceptions:
//
//   return raise(thread, TypeError, "'{!t}' object is not callable", value);
#pragma once

#include <krait/services.h>

namespace krait {

#define KR_EXCEPTION(name, base, doc) inline constexpr KrBuiltinException name = KR_##name;
#include <krait/abi/exceptions.def>
#undef KR_EXCEPTION

namespace detail {

inline KrPiece piece(std::string_view text) {
  KrPiece result{KrPiece::KR_PIECE_TEXT};
  result.text = {text.data(), text.size()};
  return result;
}

inline KrPiece piece(std::integral auto integer) {
  KrPiece result{KrPiece::KR_PIECE_INTEGER};
  result.integer = static_cast<int64_t>(integer);
  return result;
}

inline KrPiece piece(Value value) {
  KrPiece result{KrPiece::KR_PIECE_VALUE};
  result.value = value;
  return result;
}

}  // namespace detail

// A str from a pattern: see KrPiece.
template <class... Fields>
Ref format(Thread& thread, const char* pattern, const Fields&... fields) {
  const KrPiece pieces[] = {detail::piece(fields)..., {}};
  return format_pieces(thread, pattern, pieces);
}

template <class... Fields>
[[gnu::cold]] Error raise(Thread& thread, Value type, const char* pattern,
                          const Fields&... fields) {
  const KrPiece pieces[] = {detail::piece(fields)..., {}};
  raise_pieces(thread, type, pattern, pieces);
  return {};
}

template <class... Fields>
[[gnu::cold]] Error raise(Thread& thread, KrBuiltinException type, const char* pattern,
                          const Fields&... fields) {
  return raise(thread, builtin_exception(type), pattern, fields...);
}

// Raises `type(argument)`, as for a KeyError.
[[gnu::cold]] inline Error raise_with(Thread& thread, KrBuiltinException type, Value argument) {
  raise_with_argument(thread, builtin_exception(type), argument);
  return {};
}

[[gnu::cold]] inline Error no_memory(Thread& thread) {
  raise_no_memory(thread);
  return {};
}

inline bool is_raising(const Thread& thread) {
  return thread.exception.bits != KR_NULL_BITS;
}

inline bool is_raising(const Thread& thread, KrBuiltinException type) {
  return is_raising(thread) && exception_matches(thread.exception, builtin_exception(type));
}

// Takes the exception off the thread.
inline Ref take_exception(Thread& thread) {
  return Ref::adopt(std::exchange(thread.exception, Value()));
}

// Puts an exception, or null, on the thread as it is: its context does not change.
inline Error restore_exception(Thread& thread, Ref exception) {
  replace(thread.exception, std::move(exception));
  return {};
}

// `except type: pass`. True if the exception matched, and is gone.
inline bool catch_exception(Thread& thread, KrBuiltinException type) {
  if (!is_raising(thread, type)) {
    return false;
  }
  take_exception(thread);
  return true;
}

// Call this in any native recursion whose depth the program controls. `activity` ends the message,
// as in " in comparison".
KR_ALWAYS_INLINE Status check_stack(Thread& thread, const char* activity = "") {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < thread.stack_limit) [[unlikely]] {
    return raise(thread, RecursionError, "maximum recursion depth exceeded{}", activity);
  }
  return Ok;
}

KR_ALWAYS_INLINE bool is_interrupted(const Thread& thread) {
  return __atomic_load_n(&thread.interrupts, __ATOMIC_RELAXED) != 0;
}

// Call this in a native loop that may run long, at a point where Python code may run.
KR_ALWAYS_INLINE Status poll_interrupts(Thread& thread) {
  return is_interrupted(thread) ? handle_interrupts(thread) : Ok;
}

}  // namespace krait

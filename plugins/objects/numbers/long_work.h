// Calling GMP where it may take long, or need much stack.
//
// GMP cannot be interrupted. So a long call is made by a thread of its own, on copies of the
// operands, while the caller serves interrupts. If one raises, the thread is left to finish for
// nothing. A caller that is short of stack borrows such a thread too.
#pragma once

#include <functional>
#include <span>

#include "model.h"

namespace krait {

// Memory that the work reads, or writes.
struct Operand {
  template <class T>
  static Operand input(const T* data, size_t count) {
    return {const_cast<T*>(data), count * sizeof(T), false};
  }
  template <class T>
  static Operand output(T* data, size_t count) {
    return {data, count * sizeof(T), true};
  }

  uint64_t* limbs() const { return static_cast<uint64_t*>(data); }
  int64_t limb_count() const { return static_cast<int64_t>(size / sizeof(uint64_t)); }
  unsigned char* bytes() const { return static_cast<unsigned char*>(data); }

  void* data;
  size_t size;  // in bytes
  bool is_output;
};

// It must capture nothing by reference. Its result is passed on.
using LongWork = std::function<size_t(const Operand* operands)>;

// In limbs. Below the first GMP needs next to no stack, and below the second a tenth of a second.
inline constexpr size_t kTrivialWork = 64;
inline constexpr size_t kLongWork = size_t{1} << 17;
inline constexpr size_t kStackForWork = 192 * 1024;

Result<size_t> work_in_thread(Thread& thread, std::span<const Operand> operands, LongWork work);

// `effort` is the size, in limbs, of a product that takes about as long. Python code may run.
template <size_t kCount, class Work>
KR_ALWAYS_INLINE Result<size_t> call_gmp(Thread& thread, size_t effort,
                                         const Operand (&operands)[kCount], Work work) {
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (effort <= kTrivialWork || (effort < kLongWork && here > thread.stack_limit + kStackForWork))
      [[likely]] {
    return work(operands);
  }
  return work_in_thread(thread, operands, work);
}

}  // namespace krait

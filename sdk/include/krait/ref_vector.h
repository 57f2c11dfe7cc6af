// Containers for any number of references. Their memory counts towards the limit that keeps a
// reference count from wrapping: see `note_reference_memory`.
#pragma once

#include <krait/services.h>

#include <new>
#include <vector>

namespace krait {
namespace detail {

// A plugin reports in batches, so that a small container costs it no call. The GIL guards this.
inline int64_t unreported_reference_memory = 0;
inline constexpr int64_t kReferenceMemoryBatch = int64_t{1} << 20;

[[gnu::cold, gnu::noinline]] inline bool report_reference_memory() {
  if (!note_reference_memory(unreported_reference_memory)) {
    return false;
  }
  unreported_reference_memory = 0;
  return true;
}

}  // namespace detail

// For a standard container whose items own references. Past the limit it throws std::bad_alloc.
template <class T>
struct ReferenceAllocator {
  using value_type = T;

  ReferenceAllocator() = default;
  template <class Other>
  ReferenceAllocator(const ReferenceAllocator<Other>& /*other*/) {}
  bool operator==(const ReferenceAllocator&) const = default;

  T* allocate(size_t count) {
    T* items = std::allocator<T>().allocate(count);
    detail::unreported_reference_memory += size_of(count);
    if (detail::unreported_reference_memory > detail::kReferenceMemoryBatch &&
        !detail::report_reference_memory()) [[unlikely]] {
      deallocate(items, count);
      throw std::bad_alloc();
    }
    return items;
  }

  void deallocate(T* items, size_t count) {
    std::allocator<T>().deallocate(items, count);
    detail::unreported_reference_memory -= size_of(count);
    if (detail::unreported_reference_memory < -detail::kReferenceMemoryBatch) [[unlikely]] {
      detail::report_reference_memory();
    }
  }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a std::deque also allocates pointers.
  static int64_t size_of(size_t count) { return static_cast<int64_t>(count * sizeof(T)); }
};

using RefVector = std::vector<Ref, ReferenceAllocator<Ref>>;

}  // namespace krait

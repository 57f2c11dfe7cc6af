// Bytes that are written a few at a time. Unlike std::string's, its appends are done in line.
#pragma once

#include <krait/value.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>

namespace krait {

class ByteBuffer {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): the inline storage must not be zeroed.
  ByteBuffer() {}
  ByteBuffer(const ByteBuffer&) = delete;

  std::string_view view() const { return {data_, size_}; }
  size_t size() const { return size_; }
  char* data() { return data_; }

  // Adds `count` bytes, which the caller must write.
  KR_ALWAYS_INLINE char* extend(size_t count) {
    if (count > capacity_ - size_) [[unlikely]] {
      grow(count);
    }
    return data_ + std::exchange(size_, size_ + count);
  }
  KR_ALWAYS_INLINE void operator+=(char byte) { *extend(1) = byte; }
  KR_ALWAYS_INLINE void operator+=(std::string_view bytes) {
    bytes.copy(extend(bytes.size()), bytes.size());
  }
  void truncate(size_t size) { size_ = size; }

 private:
  [[gnu::noinline]] void grow(size_t count) {
    const size_t capacity = std::max(2 * capacity_, size_ + count);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity);
    std::memcpy(larger.get(), data_, size_);
    allocated_ = std::move(larger);
    data_ = allocated_.get();
    capacity_ = capacity;
  }

  char nearby_[1024];
  std::unique_ptr<char[]> allocated_;
  char* data_ = nearby_;
  size_t size_ = 0;
  size_t capacity_ = sizeof nearby_;
};

}  // namespace krait

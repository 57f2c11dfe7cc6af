// The bytes of a pickle that is being read.
#pragma once

#include "unpickler.h"

namespace krait::pickle {

// Never reads past the pickle's end, since something else may follow it in the file.
class Input {
 public:
  Input(Thread& thread, const Unpickler& source, std::string_view data)
      : thread_(thread), source_(source), rest_(data) {}

  // The view lasts until the next call.
  KR_ALWAYS_INLINE Result<std::string_view> take(uint64_t size) {
    if (!KR_TRY(fill(size))) {
      return truncated();
    }
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }

  KR_ALWAYS_INLINE Result<uint64_t> take_number(size_t width) {
    const char* bytes = KR_TRY(take(width)).data();
    if (width == 1) {
      return static_cast<uint8_t>(*bytes);
    }
    uint64_t number = 0;
    std::memcpy(&number, bytes, width);
    return number;
  }

  Result<std::string_view> take_line() {
    if (rest_.find('\n') == std::string_view::npos && source_.read_line) {
      KR_TRY(append(KR_TRY(call(thread_, source_.read_line, {}))));
    }
    const size_t end = rest_.find('\n');
    if (end == std::string_view::npos) {
      return truncated();
    }
    return KR_TRY(take(end + 1)).substr(0, end);
  }

  // False if the input ends first.
  KR_ALWAYS_INLINE Result<bool> fill(uint64_t size) {
    return rest_.size() >= size ? true : read_more(size);
  }

  Error truncated() { return raise(thread_, unpickling_error, "pickle data was truncated"); }

 private:
  // A damaged size must not cost memory, so the reads grow slowly.
  Result<bool> read_more(uint64_t size) {
    constexpr uint64_t kFirstRead = 1 << 20;
    if (size > INT64_MAX) {
      return raise(thread_, OverflowError, "size exceeds system's maximum of {} bytes", INT64_MAX);
    }
    while (rest_.size() < size && source_.read) {
      const size_t before = rest_.size();
      const uint64_t wanted = std::min(size - before, std::max<uint64_t>(before, kFirstRead));
      KR_TRY(append(KR_TRY(call(thread_, source_.read, {KR_TRY(make_unsigned(thread_, wanted))}))));
      if (rest_.size() == before) {
        break;
      }
    }
    return rest_.size() >= size;
  }

  Status append(Value data) {
    const Buffer buffer = KR_TRY(Buffer::of(thread_, data));
    held_.erase(0, held_.size() - rest_.size());
    rest_ = held_.append(buffer.bytes());
    return Ok;
  }

  Thread& thread_;
  const Unpickler& source_;
  std::string held_;  // what was read from the file; `rest_` is its end
  std::string_view rest_;
};

}  // namespace krait::pickle

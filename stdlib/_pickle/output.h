// A pickle as it is written. From protocol 4 on it is cut into frames, each with its length in
// front, so that a reader needs few calls of `read`.
#pragma once

#include "format.h"

namespace krait::pickle {

class Output {
 public:
  static constexpr size_t kFrameSize = size_t{64} * 1024;

  // With a null `write`, everything stays in `data`.
  Output(Thread& thread, Value write) : thread_(thread), write_(write) {}

  const std::string& data() const { return data_; }

  void put(Opcode opcode) { data_ += static_cast<char>(opcode); }
  void put(std::string_view bytes) { data_ += bytes; }

  // An opcode with a little-endian operand.
  void put(Opcode opcode, uint64_t operand, size_t width) {
    put(opcode);
    for (size_t index = 0; index < width; ++index) {
      data_ += static_cast<char>(operand >> (8 * index));
    }
  }

  void put_line(Opcode opcode, std::string_view text) {
    put(opcode);
    put(text);
    put("\n");
  }

  // `payload` is bytes-like. A large one goes between frames, so neither side need copy it.
  Status put_sized(Opcode opcode, size_t width, std::string_view bytes, Value payload) {
    const bool is_large = bytes.size() >= kFrameSize;
    if (is_large) {
      close_frame();
    }
    put(opcode, bytes.size(), width);
    if (is_large && write_) {
      KR_TRY(flush());
      KR_TRY(call(thread_, write_, {payload ? Ref(payload) : KR_TRY(make_bytes(thread_, bytes))}));
    } else {
      put(bytes);
    }
    frame_start_ = is_large ? data_.size() : frame_start_;
    return Ok;
  }

  void start_framing() {
    is_framing_ = true;
    frame_start_ = data_.size();
  }

  // Call this between instructions.
  Status finish_if_full() {
    return is_framing_ && data_.size() - frame_start_ >= kFrameSize ? finish() : Ok;
  }

  Status finish() {
    close_frame();
    return write_ ? flush() : Ok;
  }

 private:
  void close_frame() {
    constexpr size_t kSmallestFrame = 4;
    if (const size_t size = data_.size() - frame_start_; is_framing_ && size >= kSmallestFrame) {
      put(kFrame, size, 8);
      std::rotate(&data_[frame_start_], &data_[frame_start_ + size], data_.data() + data_.size());
    }
    frame_start_ = data_.size();
  }

  Status flush() {
    KR_TRY(call(thread_, write_, {KR_TRY(make_bytes(thread_, data_))}));
    data_.clear();
    frame_start_ = 0;
    return Ok;
  }

  Thread& thread_;
  Value write_;
  std::string data_;
  size_t frame_start_ = 0;
  bool is_framing_ = false;
};

}  // namespace krait::pickle

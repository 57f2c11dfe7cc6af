// A pickle as it is written. From protocol 4 on it is cut into frames, each with its length in
// front, so that a reader needs few calls of `read`.
#pragma once

#include <krait/byte_buffer.h>

#include "format.h"

namespace krait::pickle {

class Output {
 public:
  static constexpr size_t kFrameSize = size_t{64} * 1024;

  // With a null `write`, everything stays in `data`.
  Output(Thread& thread, Value write) : thread_(thread), write_(write) {}

  std::string_view data() const { return data_.view(); }

  KR_ALWAYS_INLINE void put(Opcode opcode) { data_ += static_cast<char>(opcode); }
  KR_ALWAYS_INLINE void put(std::string_view bytes) { data_ += bytes; }

  // An opcode with a little-endian operand.
  KR_ALWAYS_INLINE void put(Opcode opcode, uint64_t operand, size_t width) {
    put(opcode);
    std::memcpy(data_.extend(width), &operand, width);
  }

  void put_line(Opcode opcode, std::string_view text) {
    put(opcode);
    put(text);
    put("\n");
  }

  // `payload` is bytes-like. A large one goes between frames, so neither side need copy it.
  KR_ALWAYS_INLINE Status put_sized(Opcode opcode, size_t width, std::string_view bytes,
                                    Value payload) {
    if (bytes.size() >= kFrameSize) [[unlikely]] {
      return put_between_frames(opcode, width, bytes, payload);
    }
    put(opcode, bytes.size(), width);
    put(bytes);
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
  Status put_between_frames(Opcode opcode, size_t width, std::string_view bytes, Value payload) {
    close_frame();
    put(opcode, bytes.size(), width);
    if (write_) {
      KR_TRY(flush());
      KR_TRY(call(thread_, write_, {payload ? Ref(payload) : KR_TRY(make_bytes(thread_, bytes))}));
    } else {
      put(bytes);
    }
    frame_start_ = data_.size();
    return Ok;
  }

  void close_frame() {
    constexpr size_t kSmallestFrame = 4;
    if (const size_t size = data_.size() - frame_start_; is_framing_ && size >= kSmallestFrame) {
      constexpr size_t kHeaderSize = 1 + sizeof size;
      char* frame = data_.extend(kHeaderSize) - size;
      std::memmove(frame + kHeaderSize, frame, size);
      frame[0] = static_cast<char>(kFrame);
      std::memcpy(frame + 1, &size, sizeof size);
    }
    frame_start_ = data_.size();
  }

  Status flush() {
    KR_TRY(call(thread_, write_, {KR_TRY(make_bytes(thread_, data()))}));
    data_.truncate(0);
    frame_start_ = 0;
    return Ok;
  }

  Thread& thread_;
  Value write_;
  ByteBuffer data_;
  size_t frame_start_ = 0;
  bool is_framing_ = false;
};

}  // namespace krait::pickle

// What zlib, bzip2 and liblzma share: each has a stream with `next_in`, `avail_in`, `next_out` and
// `avail_out`, and a function that moves data from one to the other. That function runs without
// the GIL, so each method that touches a stream holds the object's lock.
#pragma once

#include <krait/system.h>

#include <string>

#include "stream_lock.h"

namespace krait::compression {

inline constexpr size_t kUnlimited = SIZE_MAX;

enum class Progress {
  kGoesOn,   // call again if there is input left, or no room was
  kHasMore,  // call again in any case
  kEnded
};

struct Output {
  std::string bytes;
  bool has_ended = false;
};

// Calls `step(is_last_input)` until the stream ends, wants more input or has given `limit` bytes.
// What it did not read stays in `input`.
template <class Stream, class Step>
Result<Output> pump(Stream& stream, std::string_view& input, size_t limit, Step step) {
  constexpr size_t kLargestPiece = 1 << 30;  // the libraries count in 32 bits
  constexpr size_t kFirstRoom = 1 << 14;
  Output output;
  while (true) {
    const size_t used = output.bytes.size();
    const size_t room = std::min(std::clamp(used, kFirstRoom, kLargestPiece), limit - used);
    const size_t offered = std::min(input.size(), kLargestPiece);
    output.bytes.resize(used + room);
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(input.data()));
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<decltype(stream.next_out)>(output.bytes.data() + used);
    stream.avail_out = room;
    const Progress progress = KR_TRY(step(offered == input.size()));
    input.remove_prefix(offered - stream.avail_in);
    output.bytes.resize(used + room - stream.avail_out);
    output.has_ended = progress == Progress::kEnded;
    const bool is_starved = progress == Progress::kGoesOn && input.empty() && stream.avail_out > 0;
    if (output.has_ended || is_starved || output.bytes.size() == limit) {
      return output;
    }
  }
}

// The base of a decompressor that keeps the input which it has not read yet. A subclass adds
// `Result<Output> run(thread, input, limit)`.
struct BufferedDecompressor : Object {
  StreamLock lock;
  std::string pending;
  size_t pending_start = 0;
  bool has_ended = false;
  bool needs_input = true;

  std::string_view unread() const { return std::string_view(pending).substr(pending_start); }
};

template <class Self>
Ref decompress_buffered(Thread& thread, Self& self, Buffer data, std::optional<int64_t> most) {
  const auto guard = KR_TRY(self.lock.acquire(thread, self));
  if (self.has_ended) {
    return raise(thread, EOFError, "End of stream already reached");
  }
  if (self.pending_start >= self.unread().size()) {  // moves no more bytes than it drops
    self.pending.erase(0, std::exchange(self.pending_start, 0));
  }
  self.pending.append(data.bytes());
  const size_t limit = most.value_or(-1) < 0 ? kUnlimited : *most;
  std::string_view input = self.unread();
  Result<Output> output = self.run(thread, input, limit);
  self.pending_start = self.pending.size() - (output.ok() ? input.size() : 0);
  self.needs_input = false;
  KR_TRY(Status(output.ok()));
  self.has_ended = output.value().has_ended;
  self.needs_input = !self.has_ended && input.empty() && output.value().bytes.size() < limit;
  return make_bytes(thread, output.value().bytes);
}

inline void forbid_pickling(const TypeBuilder& type) {
  type.special("__reduce__(self, /)", [](Thread& thread, Value self) -> Ref {
    return raise(thread, TypeError, "cannot pickle '{!t}' object", self);
  });
}

template <std::derived_from<BufferedDecompressor> Self>
void define_buffered_decompressor(const TypeBuilder& type) {
  type.method("decompress(self, /, data, max_length=-1)",
              "Take more data, and return what is ready, up to max_length bytes.",
              named<decompress_buffered<Self>>);
  type.property("eof", "Whether the stream has ended.", [](Self& self) { return self.has_ended; });
  type.property("needs_input", "Whether more output needs more input.",
                [](Self& self) { return self.needs_input; });
  type.property("unused_data", "What followed the end of the stream.",
                [](Thread& thread, Self& self) {
                  return make_bytes(thread, self.has_ended ? self.unread() : "");
                });
  forbid_pickling(type);
}

}  // namespace krait::compression

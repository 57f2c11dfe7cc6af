// The state of BufferedReader, BufferedWriter and BufferedRandom. The one buffer holds either bytes
// that were read ahead or bytes that are yet to be written, never both:
//
//   reading   [ given out | start: unread    | end: the raw stream is here  ]
//   writing   [ written   | start: the raw stream is here, unwritten | end  ]
#pragma once

#include "../support/stream_lock.h"
#include "file.h"
#include "streams.h"

namespace krait::io {

struct Buffered : BufferedStream {
  static constexpr int64_t kUnknown = -1;

  Ref raw;                        // null before `__init__` and after `detach`
  std::unique_ptr<char[]> bytes;  // null once closed
  size_t capacity = 0;
  size_t start = 0;
  size_t end = 0;
  int64_t raw_position = kUnknown;
  bool is_writing = false;
  bool can_read = false;
  bool can_write = false;
  bool is_detached = false;
  StreamLock lock{StreamLock::kTakeOver};

  std::string_view held() const { return {bytes.get() + start, end - start}; }
  std::string_view unread() const { return is_writing ? std::string_view() : held(); }
  void empty() {
    start = end = 0;
    is_writing = false;
  }

  void traverse(Visitor& visit) { visit(raw); }
};

struct Reader : Buffered {};
struct Writer : Buffered {};
struct RandomAccess : Buffered {};

// The raw stream. Raises ValueError if there is none.
Ref raw_of(Thread& thread, const Buffered& self);
Result<bool> is_raw_closed(Thread& thread, const Buffered& self);

// ---- Each of these takes the lock ----

Status attach(Thread& thread, Buffered& self, Value raw, int64_t capacity);
Ref read_buffered(Thread& thread, Buffered& self, Limit limit);
Ref read_once(Thread& thread, Buffered& self, std::optional<int64_t> size);
Ref read_buffered_into(Thread& thread, Buffered& self, const Buffer& target, bool reads_once);
Ref read_buffered_line(Thread& thread, Buffered& self, Limit limit);
Ref peek(Thread& thread, Buffered& self, std::optional<int64_t> size);
Result<size_t> write_buffered(Thread& thread, Buffered& self, Buffer source);
Status flush_buffered(Thread& thread, Buffered& self);
Result<int64_t> seek_buffered(Thread& thread, Buffered& self, Value target,
                              std::optional<int> whence);
Ref truncate_buffered(Thread& thread, Buffered& self, Value size);
Status close_buffered(Thread& thread, Buffered& self);

Result<int64_t> tell_buffered(Thread& thread, Buffered& self);

}  // namespace krait::io

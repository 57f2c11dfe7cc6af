// TextIOWrapper: text over a binary stream.
//
// It reads and decodes a chunk at a time, so the binary stream is ahead of the reader. To say where
// the reader is, `tell` needs a snapshot: the decoder's state before the chunk, and the chunk.
#pragma once

#include "buffered.h"
#include "text_codec.h"

namespace krait::io {

struct TextWrapper : TextStream {
  Ref buffer;  // null before `__init__` and after `detach`
  TextCodec codec;
  size_t chunk_size = 8192;

  Ref decoded;                    // the text of the last chunk, or null
  Characters unread{{"", 0, 1}};  // the end of `decoded`
  // The decoder had these flags, and nothing undecoded, before the bytes that gave `decoded`.
  std::optional<DecoderState> snapshot;
  std::string unwritten;

  bool is_initialized = false;
  bool is_line_buffered = false;
  bool writes_through = false;
  bool is_seekable = false;
  bool can_tell = false;  // iteration takes no snapshots
  bool has_read1 = false;

  size_t used_length() const {
    return decoded ? str_characters(decoded).length - unread.length : 0;
  }
  void set_decoded(Ref text) {
    unread = text ? Characters::of(text) : Characters{{"", 0, 1}};
    decoded = std::move(text);
  }
  // The old codec is released last, since its finalizer may look here.
  void set_codec(TextCodec replacement) { std::swap(codec, replacement); }
  void forget_input() {
    snapshot.reset();
    set_decoded({});
  }

  void traverse(Visitor& visit) {
    visit(buffer);
    codec.traverse(visit);
  }
};

// The binary stream. Raises ValueError if there is none.
Ref buffer_of(Thread& thread, const TextWrapper& self);
Status require_open_wrapper(Thread& thread, TextWrapper& self);
// Calls a method of the binary stream, with one argument or none.
Ref ask_buffer(Thread& thread, const TextWrapper& self, Value method, Value argument = {});
// Passes what is unwritten to the binary stream.
Status pass_on_output(Thread& thread, TextWrapper& self);

void define_text_transfers(const TypeBuilder& type);
void define_text_positions(const TypeBuilder& type);

}  // namespace krait::io

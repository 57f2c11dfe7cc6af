// How a TextIOWrapper turns bytes into text and back. UTF-8, ASCII and Latin-1 are handled here, so
// they run no Python code and need no library. Any other encoding has incremental codec objects.
#pragma once

#include "newlines.h"

namespace krait::io {

// All that a decoder remembers between two pieces of input.
struct DecoderState {
  std::string undecoded;
  int64_t flags = 0;
};

// Its methods may run Python code, which may give the stream another codec meanwhile.
class TextCodec {
 public:
  // `encoding` and `errors` are strs.
  static Result<TextCodec> make(Thread& thread, Value encoding, Value errors, Newline newline,
                                bool decodes, bool encodes);

  Value encoding() const { return encoding_ ? Value(encoding_) : None; }
  Value errors() const { return errors_ ? Value(errors_) : None; }
  Newline newline() const { return newline_; }
  bool decodes() const { return bool(decoder_); }
  bool encodes() const { return bool(encoder_); }
  NewlineFilter& filter() { return filter_; }

  // `bytes` is bytes-like. The result is a str.
  Ref decode(Thread& thread, Value bytes, bool is_final);
  Result<DecoderState> decoder_state(Thread& thread) const;
  Status set_decoder_state(Thread& thread, const DecoderState& state);
  Status reset_decoder(Thread& thread);

  // The bytes of `text`, which last until Python code may run. `owner` may get a bytes object of
  // them.
  Result<std::string_view> encode(Thread& thread, Value text, Ref& owner);
  // Only at the start of a stream does an encoder write a byte order mark.
  Status reset_encoder(Thread& thread, bool is_at_start) const;

  void traverse(Visitor& visit) { visit(encoding_, errors_, decoder_, encoder_); }

 private:
  enum class Kind : uint8_t { kUtf8, kAscii, kLatin1, kOther };

  static Kind classify(std::string_view encoding);
  Ref decode_natively(Thread& thread, Value bytes, bool is_final);
  Ref call_native(Thread& thread, Value type, Value method, Value input) const;

  Ref encoding_;
  Ref errors_;
  Ref decoder_;  // None for a native kind; null if the stream cannot be read
  Ref encoder_;  // likewise
  Kind kind_ = Kind::kUtf8;
  Newline newline_ = Newline::kTranslated;
  NewlineFilter filter_;
  std::string scratch_;    // holds what `encode` last returned, if that was short
  std::string undecoded_;  // of a native kind: the first bytes of a character
};

// The encoding of the process's locale.
Ref locale_encoding(Thread& thread);

}  // namespace krait::io

// `tell` and `seek` for a TextIOWrapper. A position in text is a cookie: where to start decoding,
// in which state, and how much to skip. Most are just the offset in the binary stream.
#include "text_wrapper.h"

namespace krait::io {
namespace {

// As an int, the fields lie in this order from the lowest bit up.
struct Cookie {
  int64_t offset = 0;
  uint32_t flags = 0;       // the decoder's, which has nothing undecoded there
  uint32_t byte_count = 0;  // decode these many bytes,
  uint32_t skipped = 0;     // and skip these many characters
  uint32_t is_final = 0;    // which come out only at the end of the input

  Ref to_int(Thread& thread) const {
    const uint64_t limbs[] = {static_cast<uint64_t>(offset), flags | uint64_t{byte_count} << 32,
                              skipped | uint64_t{is_final} << 32};
    return limbs[1] == 0 && limbs[2] == 0
               ? make_int(thread, offset)
               : int_from_limbs(thread, {limbs, limbs[2] != 0 ? 3U : 2U, false});
  }

  static Result<Cookie> from_int(Thread& thread, Value value) {
    const Ref number = KR_TRY(to_index(thread, value));
    uint64_t limbs[3] = {};
    const KrLimbs given = int_limbs(number, limbs);
    if (given.negative) {
      return raise(thread, ValueError, "negative seek position {!r}", value);
    }
    if (given.count > 3) {
      return raise(thread, OverflowError, "int too big to convert");
    }
    std::memmove(limbs, given.data, given.count * sizeof(uint64_t));
    return Cookie{static_cast<int64_t>(limbs[0]), static_cast<uint32_t>(limbs[1]),
                  static_cast<uint32_t>(limbs[1] >> 32), static_cast<uint32_t>(limbs[2]),
                  static_cast<uint32_t>(limbs[2] >> 32)};
  }
};

// A decoder's first state need not be the one with zero flags: UTF-16 expects a mark there.
Status start_decoder_at(Thread& thread, TextWrapper& self, const Cookie& cookie) {
  return cookie.offset == 0 && cookie.flags == 0
             ? self.codec.reset_decoder(thread)
             : self.codec.set_decoder_state(thread, {"", cookie.flags});
}

// Decodes a snapshot's bytes again, to find the last clean start before the reader.
class Replay {
 public:
  // `cookie` leads from the start of `input` to the reader.
  Replay(Thread& thread, TextWrapper& stream, std::string_view input, Cookie cookie)
      : thread_(thread), stream_(stream), input_(input), cookie_(cookie) {}

  Result<Cookie> run(size_t guess) {
    KR_TRY(leap(guess));
    KR_TRY(creep());
    return cookie_;
  }

 private:
  Result<size_t> count_characters(std::string_view bytes, bool is_final = false) {
    const Ref input = KR_TRY(make_bytes(thread_, bytes));
    return str_characters(KR_TRY(stream_.codec.decode(thread_, input, is_final))).length;
  }

  void advance(size_t bytes, size_t characters, int64_t flags) {
    input_.remove_prefix(bytes);
    cookie_.offset += static_cast<int64_t>(bytes);
    cookie_.skipped -= characters;
    cookie_.flags = flags;
  }

  // Takes `size` bytes in one step, or fewer if those go too far or end within a character.
  Status leap(size_t size) {
    for (size_t retreat = 1; size != 0;) {
      KR_TRY(start_decoder_at(thread_, stream_, cookie_));
      const size_t characters = KR_TRY(count_characters(input_.substr(0, size)));
      if (characters > cookie_.skipped) {
        size -= std::min(size, std::exchange(retreat, retreat * 2));
        continue;
      }
      const DecoderState state = KR_TRY(stream_.codec.decoder_state(thread_));
      if (state.undecoded.empty()) {
        advance(size, characters, state.flags);
        return Ok;
      }
      size -= std::min(size, state.undecoded.size());
      retreat = 1;
    }
    return start_decoder_at(thread_, stream_, cookie_);
  }

  // Goes on a byte at a time, until the reader's characters have come out.
  Status creep() {
    size_t characters = 0;
    while (characters < cookie_.skipped && cookie_.byte_count < input_.size()) {
      characters += KR_TRY(count_characters(input_.substr(cookie_.byte_count++, 1)));
      const DecoderState state = KR_TRY(stream_.codec.decoder_state(thread_));
      if (state.undecoded.empty() && characters <= cookie_.skipped) {
        advance(std::exchange(cookie_.byte_count, 0), std::exchange(characters, 0), state.flags);
      }
    }
    if (characters < cookie_.skipped) {
      cookie_.is_final = 1;
      if (characters + KR_TRY(count_characters("", true)) < cookie_.skipped) {
        return raise(thread_, OSError, "can't reconstruct logical file position");
      }
    }
    return Ok;
  }

  Thread& thread_;
  TextWrapper& stream_;
  std::string_view input_;
  Cookie cookie_;
};

Status require_positions(Thread& thread, TextWrapper& self) {
  KR_TRY(require_open_wrapper(thread, self));
  return self.is_seekable ? Ok : raise_unsupported(thread, "underlying stream is not seekable");
}

Ref tell(Thread& thread, TextWrapper& self) {
  KR_TRY(require_positions(thread, self));
  if (!self.can_tell) {
    return raise(thread, OSError, "telling position disabled by next() call");
  }
  KR_TRY(pass_on_output(thread, self));
  KR_TRY(call_method(thread, "flush"_name, {self}));
  Ref position = KR_TRY(ask_buffer(thread, self, "tell"_name));
  const int64_t offset = KR_TRY(to_int64(thread, position));
  if (!self.snapshot) {
    return position;
  }
  const std::string input = self.snapshot->undecoded;
  const size_t used = self.used_length();
  const Cookie start{std::max<int64_t>(offset, 0) - static_cast<int64_t>(input.size()),
                     static_cast<uint32_t>(self.snapshot->flags), 0, static_cast<uint32_t>(used)};
  if (used == 0) {
    return start.to_int(thread);
  }
  const size_t guess = input.size() * used / (used + self.unread.length);
  const DecoderState current = KR_TRY(self.codec.decoder_state(thread));
  const NewlineFilter filter = self.codec.filter();
  Result<Cookie> cookie = Replay(thread, self, input, start).run(guess);
  Ref failure = take_exception(thread);
  self.codec.filter() = filter;
  (void)self.codec.set_decoder_state(thread, current);
  KR_TRY(finish_cleanup(thread, std::move(failure)));
  return cookie.value().to_int(thread);
}

Ref seek_end(Thread& thread, TextWrapper& self) {
  KR_TRY(call_method(thread, "flush"_name, {self}));
  self.forget_input();
  KR_TRY(self.codec.reset_decoder(thread));
  const Value zero = Value::from_small_int(0);
  Ref position =
      KR_TRY(call_method(thread, "seek"_name,
                         {KR_TRY(buffer_of(thread, self)), zero, Value::from_small_int(SEEK_END)}));
  KR_TRY(self.codec.reset_encoder(thread, KR_TRY(equals(thread, position, zero))));
  return position;
}

Status go_to(Thread& thread, TextWrapper& self, const Cookie& cookie) {
  KR_TRY(call_method(thread, "flush"_name, {self}));
  KR_TRY(ask_buffer(thread, self, "seek"_name, KR_TRY(make_int(thread, cookie.offset))));
  self.forget_input();
  KR_TRY(start_decoder_at(thread, self, cookie));
  self.snapshot = DecoderState{"", cookie.flags};
  if (cookie.skipped != 0) {
    const Ref input =
        KR_TRY(ask_buffer(thread, self, "read"_name, Value::from_small_int(cookie.byte_count)));
    if (!input.is_bytes()) {
      return raise(thread, TypeError,
                   "underlying read() should have returned a bytes object, not '{!t}'", input);
    }
    self.snapshot = DecoderState{std::string(bytes_data(input)), cookie.flags};
    self.set_decoded(KR_TRY(self.codec.decode(thread, input, cookie.is_final != 0)));
    if (self.unread.length < cookie.skipped) {
      return raise(thread, OSError, "can't restore logical file position");
    }
    self.unread = self.unread.slice(cookie.skipped);
  }
  return self.codec.reset_encoder(thread, cookie.offset == 0 && cookie.flags == 0);
}

Ref seek(Thread& thread, TextWrapper& self, Value target, std::optional<int> given) {
  KR_TRY(require_positions(thread, self));
  const int whence = given.value_or(SEEK_SET);
  if (whence < SEEK_SET || whence > SEEK_END) {
    return raise(thread, ValueError, "invalid whence ({}, should be 0, 1 or 2)", whence);
  }
  if (whence != SEEK_SET && !KR_TRY(equals(thread, target, Value::from_small_int(0)))) {
    return raise_unsupported(thread, whence == SEEK_CUR ? "can't do nonzero cur-relative seeks"
                                                        : "can't do nonzero end-relative seeks");
  }
  if (whence == SEEK_END) {
    return seek_end(thread, self);
  }
  Ref position =
      whence == SEEK_CUR ? KR_TRY(call_method(thread, "tell"_name, {self})) : Ref(target);
  KR_TRY(go_to(thread, self, KR_TRY(Cookie::from_int(thread, position))));
  return position;
}

Ref truncate(Thread& thread, TextWrapper& self, Value size) {
  KR_TRY(buffer_of(thread, self));
  KR_TRY(call_method(thread, "flush"_name, {self}));
  return ask_buffer(thread, self, "truncate"_name, size.or_else(None));
}

}  // namespace

void define_text_positions(const TypeBuilder& type) {
  type.method("tell(self, /)", "The position, as a number that only seek understands.",
              named<tell>);
  type.method("seek(self, cookie, whence=os.SEEK_SET, /)",
              "Go to a position from tell, or by seek(0) or seek(0, 2) to an end.", named<seek>);
  type.method("truncate(self, pos=None, /)", "Flush, and truncate the binary stream.",
              named<truncate>);
}

}  // namespace krait::io

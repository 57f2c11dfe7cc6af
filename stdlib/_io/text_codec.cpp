#include "text_codec.h"

#include <krait/utf8.h>
#include <langinfo.h>

namespace krait::io {
namespace {

bool is_ascii(std::string_view bytes) {
  uint64_t combined = 0;
  size_t i = 0;
  for (uint64_t word = 0; i + sizeof word <= bytes.size(); i += sizeof word) {
    std::memcpy(&word, &bytes[i], sizeof word);
    combined |= word;
  }
  for (; i < bytes.size(); ++i) {
    combined |= static_cast<uint8_t>(bytes[i]);
  }
  return (combined & 0x8080808080808080) == 0;
}

// For longer text, the cost of calling `str.encode` does not show.
constexpr size_t kShortText = 1024;

// Returns the end of what it wrote; or null at a surrogate, which is the error handler's affair.
template <class Character>
char* encode_utf8(const Character* text, size_t length, char* out) {
  for (size_t i = 0; i < length; ++i) {
    const uint32_t character = text[i];
    if (character < 0x80) [[likely]] {
      *out++ = static_cast<char>(character);
      continue;
    }
    if (character >= 0xd800 && character < 0xe000) {
      return nullptr;
    }
    out = write_utf8(out, character);
  }
  return out;
}

// How many of the last bytes start a UTF-8 character that more input may finish.
size_t unfinished_length(std::string_view bytes) {
  for (size_t length = 1; length <= std::min<size_t>(3, bytes.size()); ++length) {
    const auto lead = static_cast<uint8_t>(bytes[bytes.size() - length]);
    if ((lead & 0xc0) != 0x80) {
      const size_t needed = lead < 0xc2 || lead > 0xf4 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
      return length < needed ? length : 0;
    }
  }
  return 0;
}

Ref look_up(Thread& thread, Value function, Value name) {
  return call_method(thread, function, {KR_TRY(import_module(thread, "_codecs")), name});
}

Ref look_up_text_codec(Thread& thread, Value encoding) {
  Ref info = KR_TRY(look_up(thread, "lookup"_name, encoding));
  const Ref is_text = KR_TRY(find_attribute(thread, info, "_is_text_encoding"_name));
  if (!KR_TRY(is_true(thread, is_text.or_else(True)))) {
    return raise(thread, LookupError, "'{}' is not a text encoding", encoding);
  }
  return info;
}

}  // namespace

TextCodec::Kind TextCodec::classify(std::string_view encoding) {
  std::string name;
  for (const char character : encoding) {
    name += character == '_'                       ? '-'
            : character >= 'A' && character <= 'Z' ? static_cast<char>(character + ('a' - 'A'))
                                                   : character;
  }
  if (name == "utf-8" || name == "utf8") {
    return Kind::kUtf8;
  }
  if (name == "ascii" || name == "us-ascii" || name == "ansi-x3.4-1968") {
    return Kind::kAscii;
  }
  return name == "latin-1" || name == "latin1" || name == "iso-8859-1" || name == "iso8859-1"
             ? Kind::kLatin1
             : Kind::kOther;
}

Result<TextCodec> TextCodec::make(Thread& thread, Value encoding, Value errors, Newline newline,
                                  bool decodes, bool encodes) {
  const std::string_view name = KR_TRY(str_text(thread, encoding));
  const std::string_view handler = KR_TRY(str_text(thread, errors));
  if (name.find('\0') != std::string_view::npos) {
    return raise(thread, LookupError, "unknown encoding: {!r}", encoding);
  }
  if (handler != "strict" && option_level("dev_mode") == 1) {
    KR_TRY(look_up(thread, "lookup_error"_name, errors));
  }
  TextCodec codec;
  codec.encoding_ = encoding;
  codec.errors_ = errors;
  codec.kind_ = classify(name);
  codec.newline_ = newline;
  codec.filter_.translates = newline == Newline::kTranslated;
  const Ref info =
      codec.kind_ == Kind::kOther ? KR_TRY(look_up_text_codec(thread, encoding)) : Ref();
  if (decodes) {
    codec.decoder_ =
        info ? KR_TRY(call_method(thread, "incrementaldecoder"_name, {info, errors})) : Ref(None);
  }
  if (encodes) {
    codec.encoder_ =
        info ? KR_TRY(call_method(thread, "incrementalencoder"_name, {info, errors})) : Ref(None);
  }
  return codec;
}

// `str.encode` or `bytes.decode`, which know the error handlers.
Ref TextCodec::call_native(Thread& thread, Value type, Value method, Value input) const {
  const Value names[] = {"utf-8"_name, "ascii"_name, "latin-1"_name};
  const Ref handler = errors();
  return call(thread, KR_TRY(get_attribute(thread, type, method)),
              {input, names[static_cast<int>(kind_)], handler});
}

Ref TextCodec::decode_natively(Thread& thread, Value bytes, bool is_final) {
  const Buffer input = KR_TRY(Buffer::of(thread, bytes));
  if (kind_ == Kind::kLatin1 || (undecoded_.empty() && is_ascii(input.bytes()))) [[likely]] {
    return str_from_characters(thread, {input.data, input.size, 1});
  }
  const std::string joined =
      undecoded_.empty() ? std::string() : undecoded_ + std::string(input.bytes());
  const std::string_view all = joined.empty() ? input.bytes() : joined;
  const size_t whole =
      all.size() - (kind_ == Kind::kUtf8 && !is_final ? unfinished_length(all) : 0);
  const bool is_unchanged = bytes.is_bytes() && joined.empty() && whole == all.size();
  const Ref finished = is_unchanged ? Ref(bytes) : KR_TRY(make_bytes(thread, all.substr(0, whole)));
  Ref text = KR_TRY(call_native(thread, builtin_type(KR_KIND_BYTES), "decode"_name, finished));
  undecoded_ = all.substr(whole);
  return text;
}

Ref TextCodec::decode(Thread& thread, Value bytes, bool is_final) {
  if (!decodes()) {
    return raise_unsupported(thread, "not readable");
  }
  Ref text = KR_TRY(
      kind_ != Kind::kOther
          ? decode_natively(thread, bytes, is_final)
          : call_method(thread, "decode"_name, {Ref(decoder_), bytes, Value::from_bool(is_final)}));
  if (!text.is_str()) {
    return raise(thread, TypeError, "decoder should return a string result, not '{!t}'", text);
  }
  return is_universal(newline_) ? filter_.apply(thread, std::move(text), is_final) : text;
}

// With universal newlines, the lowest bit of the flags is for a \r that is held back.
Result<DecoderState> TextCodec::decoder_state(Thread& thread) const {
  DecoderState state{undecoded_};
  if (kind_ == Kind::kOther && decodes()) {
    const Ref pair = KR_TRY(call_method(thread, "getstate"_name, {Ref(decoder_)}));
    if (!pair.is_tuple() || tuple_items(pair).size() != 2) {
      return raise(thread, TypeError, "illegal decoder state");
    }
    const Value undecoded = tuple_items(pair)[0];
    if (!undecoded.is_bytes()) {
      return raise(thread, TypeError,
                   "illegal decoder state: the first item should be a bytes object, not '{!t}'",
                   undecoded);
    }
    state = {std::string(bytes_data(undecoded)), KR_TRY(to_int64(thread, tuple_items(pair)[1]))};
  }
  if (is_universal(newline_)) {
    state.flags = state.flags << 1 | (filter_.holds_return ? 1 : 0);
  }
  return state;
}

Status TextCodec::set_decoder_state(Thread& thread, const DecoderState& state) {
  int64_t flags = state.flags;
  if (is_universal(newline_)) {
    filter_.holds_return = (flags & 1) != 0;
    flags >>= 1;
  }
  if (kind_ != Kind::kOther || !decodes()) {
    undecoded_ = state.undecoded;
    return Ok;
  }
  const Ref undecoded = KR_TRY(make_bytes(thread, state.undecoded));
  const Ref pair = KR_TRY(make_tuple(thread, {undecoded, KR_TRY(make_int(thread, flags))}));
  KR_TRY(call_method(thread, "setstate"_name, {Ref(decoder_), pair}));
  return Ok;
}

Status TextCodec::reset_decoder(Thread& thread) {
  filter_ = {filter_.translates};
  undecoded_.clear();
  if (kind_ == Kind::kOther && decodes()) {
    KR_TRY(call_method(thread, "reset"_name, {Ref(decoder_)}));
  }
  return Ok;
}

Result<std::string_view> TextCodec::encode(Thread& thread, Value text, Ref& owner) {
  if (!encodes()) {
    return raise_unsupported(thread, "not writable");
  }
  if (kind_ == Kind::kOther) {
    owner = KR_TRY(call_method(thread, "encode"_name, {Ref(encoder_), text}));
  } else {
    const Characters characters = Characters::of(text);
    const std::string_view bytes(static_cast<const char*>(characters.data), characters.length);
    if (characters.width == 1 && (kind_ == Kind::kLatin1 || is_ascii(bytes))) [[likely]] {
      return bytes;
    }
    if (kind_ == Kind::kUtf8 && characters.length <= kShortText) {
      scratch_.resize(std::max(scratch_.size(), 4 * characters.length));
      if (const char* end = characters.visit([&](const auto* first) {
            return encode_utf8(first, characters.length, scratch_.data());
          })) {
        return std::string_view(scratch_.data(), end - scratch_.data());
      }
    }
    owner = KR_TRY(call_native(thread, builtin_type(KR_KIND_STR), "encode"_name, text));
  }
  if (!owner.is_bytes()) {
    return raise(thread, TypeError, "encoder should return a bytes object, not '{!t}'", owner);
  }
  return bytes_data(owner);
}

Status TextCodec::reset_encoder(Thread& thread, bool is_at_start) const {
  if (kind_ == Kind::kOther && encodes()) {
    const Ref encoder = encoder_;
    KR_TRY(is_at_start ? call_method(thread, "reset"_name, {encoder})
                       : call_method(thread, "setstate"_name, {encoder, Value::from_small_int(0)}));
  }
  return Ok;
}

Ref locale_encoding(Thread& thread) {
  const std::string_view name = nl_langinfo(CODESET);
  return make_str(thread, name.empty() ? "utf-8" : name);
}

}  // namespace krait::io

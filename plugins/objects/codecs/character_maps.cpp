// The codec that looks each byte or character up in a table, as most of the library's do.
#include "codecs/codecs.h"

namespace krait {
namespace {

constexpr uint32_t kUndefined = 0xFFFE;
constexpr const char* kProblem = "character maps to <undefined>";

// None if the mapping has no entry.
Ref look_up(Thread& thread, Value mapping, uint32_t key) {
  const Value number = Value::from_small_int(key);
  if (mapping.is_exact<Dict>()) {
    const Ref entry = KR_TRY(dict_get(thread, mapping, number));
    return entry.or_else(None);
  }
  Ref entry = get_item(thread, mapping, number);
  return !entry && catch_exception(thread, LookupError) ? Ref(None) : entry;
}

// The value of an int, or -1 if it is negative or above `most`.
int64_t value_up_to(Value integer, uint32_t most) {
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(integer, &scratch);
  const uint64_t value = limbs.count == 0 ? 0 : limbs.data[0];
  return limbs.negative || limbs.count > 1 || value > most ? -1 : static_cast<int64_t>(value);
}

bool write_if_defined(StrBuilder& out, uint32_t character) {
  if (character != kUndefined) {
    out.append_character(character);
  }
  return character != kUndefined;
}

// False if the byte has no meaning.
Result<bool> decode_byte(Thread& thread, StrBuilder& out, Value mapping, uint8_t byte) {
  if (mapping.is_exact<Str>()) {
    return byte < mapping.as<Str>().length && write_if_defined(out, mapping.as<Str>().at(byte));
  }
  const Ref entry = KR_TRY(look_up(thread, mapping, byte));
  if (entry.is_int()) {
    const int64_t character = value_up_to(entry, kLastCharacter);
    if (character < 0) {
      return raise(thread, TypeError, "character mapping must be in range(0x110000)");
    }
    return write_if_defined(out, character);
  }
  if (entry.is_str()) {
    if (entry.as<Str>().length == 1) {
      return write_if_defined(out, entry.as<Str>().at(0));
    }
    out.append(entry.as<Str>());
  } else if (!entry.is_none()) {
    return raise(thread, TypeError, "character mapping must return integer, None or str");
  }
  return !entry.is_none();
}

// False if the character has no bytes.
Result<bool> encode_character(Thread& thread, StrBuilder& out, Value mapping, uint32_t character) {
  const Ref entry = KR_TRY(look_up(thread, mapping, character));
  if (entry.is_int()) {
    const int64_t byte = value_up_to(entry, 0xFF);
    if (byte < 0) {
      return raise(thread, TypeError, "character mapping must be in range(256)");
    }
    out.append_character(byte);
  } else if (entry.is_bytes()) {
    out.append(TextView(bytes_data(entry)));
  } else if (!entry.is_none()) {
    return raise(thread, TypeError,
                 "character mapping must return integer, bytes or None, not {!t}", entry);
  }
  return !entry.is_none();
}

// Deals with the run of unmapped characters at `start`, and returns where to go on.
Result<size_t> recover(Thread& thread, StrBuilder& out, const Str& text, size_t start,
                       std::string_view errors, Value mapping) {
  CodecProblem problem{start, start + 1, kProblem};
  while (problem.stop < text.length &&
         KR_TRY(look_up(thread, mapping, text.at(problem.stop))).is_none()) {
    ++problem.stop;
  }
  const CodecProblem original = problem;
  Ref input = text;
  const Ref replacement = KR_TRY(call_error_handler(thread, "charmap", input, problem, errors));
  if (replacement.is_bytes()) {
    out.append(TextView(bytes_data(replacement)));
    return problem.stop;
  }
  for (size_t i = 0; i < replacement.as<Str>().length; ++i) {
    if (!KR_TRY(encode_character(thread, out, mapping, replacement.as<Str>().at(i)))) {
      return raise_codec_error(thread, "charmap", text, original);
    }
  }
  return problem.stop;
}

}  // namespace

Result<size_t> decode_by_map(Decoding& decoding, Value mapping) {
  size_t index = 0;
  while (index < decoding.bytes.size()) {
    const bool is_mapped =
        KR_TRY(decode_byte(decoding.thread, decoding.out, mapping, decoding.bytes[index]));
    index =
        is_mapped ? index + 1 : KR_TRY(decoding.recover("charmap", {index, index + 1, kProblem}));
  }
  return index;
}

Ref encode_by_map(Thread& thread, const Str& text, std::string_view errors, Value mapping) {
  StrBuilder out;
  for (size_t index = 0; index < text.length;) {
    const bool is_mapped = KR_TRY(encode_character(thread, out, mapping, text.at(index)));
    index = is_mapped ? index + 1 : KR_TRY(recover(thread, out, text, index, errors, mapping));
  }
  return out.finish_bytes(thread);
}

Ref invert_character_map(Thread& thread, Str& table) {
  if (table.length == 0) {
    return raise(thread, TypeError, "bad argument type for built-in operation");
  }
  Ref inverse = KR_TRY(make_dict(thread));
  for (size_t byte = 0; byte < std::min<size_t>(table.length, 256); ++byte) {
    if (table.at(byte) != kUndefined) {
      KR_TRY(dict_set(thread, inverse, Value::from_small_int(table.at(byte)),
                      Value::from_small_int(byte)));
    }
  }
  return inverse;
}

}  // namespace krait

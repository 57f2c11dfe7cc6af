// From bytes to characters, in each scheme.
#include <krait/value.h>

#include "schemes.h"

namespace krait::multibyte {
namespace {

uint8_t byte_at(std::string_view bytes, size_t index) {
  return bytes[index];
}

Step emit(std::u32string& out, char32_t character, size_t length) {
  out.push_back(character);
  return done(length);
}

Step decode_four_bytes(const Codec& codec, std::string_view bytes, std::u32string& out) {
  if (bytes.size() < 4) {
    return kIncomplete;
  }
  uint32_t number = 0;
  for (size_t i = 0; i < 4; ++i) {
    const uint8_t digit = byte_at(bytes, i) - kFourByteDigits[i].lowest;
    if (digit >= kFourByteDigits[i].count) {
      return illegal(1);
    }
    number = number * kFourByteDigits[i].count + digit;
  }
  if (number < kFirstPlaneCodes) {
    return emit(out, word_at(codec.extra, number), 4);
  }
  const uint32_t beyond = number - kFirstSupplementaryCode;
  return beyond < 0x100000 ? emit(out, 0x10000 + beyond, 4) : illegal(1);
}

Step decode_spelled_syllable(std::string_view bytes, std::u32string& out) {
  constexpr uint8_t kRow = 0xA4;
  constexpr uint8_t kFillerCell = 0xD4;
  if (bytes.size() < 8) {
    return kIncomplete;
  }
  size_t number = 0;
  for (const std::u16string_view letters : {kInitials, kVowels, kFinals}) {
    bytes.remove_prefix(2);
    const size_t index = letters.find(kFiller + byte_at(bytes, 1) - kFillerCell);
    if (byte_at(bytes, 0) != kRow || index == std::u16string_view::npos) {
      return illegal(1);
    }
    number = number * letters.size() + index;
  }
  return emit(out, kFirstSyllable + number, 8);
}

// Follows the trie from `node`, with the bits of `flip` inverted in each byte.
KR_ALWAYS_INLINE Step walk(const Codec& codec, uint32_t node, std::string_view bytes,
                           std::u32string& out, uint8_t flip = 0) {
  for (size_t i = 0; i < bytes.size(); ++i) {
    const uint32_t entry = word_at(node, byte_at(bytes, i) ^ flip);
    const uint32_t data = entry & kDataMask;
    switch (static_cast<EntryKind>(entry >> 24)) {
      case EntryKind::kCharacter:
        return emit(out, data, i + 1);
      case EntryKind::kPair:
        out.push_back(word_at(data, 0));
        return emit(out, word_at(data, 1), i + 1);
      case EntryKind::kBranch:
        node = data;
        break;
      case EntryKind::kIllegal:
        return illegal(data);
      case EntryKind::kComputed:
        return codec.scheme == Scheme::kGb18030 ? decode_four_bytes(codec, bytes, out)
                                                : decode_spelled_syllable(bytes, out);
    }
  }
  return kIncomplete;
}

// RFC 1843: GB 2312 without its high bits, between "~{" and "~}".
Step decode_hz(const Codec& codec, State& state, std::string_view bytes, std::u32string& out) {
  uint8_t& in_gb = state.sets[0];
  if (byte_at(bytes, 0) >= 0x80) {
    return illegal(1);
  }
  if (bytes[0] != '~') {
    return in_gb ? walk(codec, codec.decoding, bytes, out, 0x80) : emit(out, bytes[0], 1);
  }
  if (bytes.size() < 2) {
    return kIncomplete;
  }
  if (bytes[1] == (in_gb ? '}' : '{')) {
    in_gb = !in_gb;
    return done(2);
  }
  if (!in_gb && bytes[1] == '~') {
    return emit(out, '~', 2);
  }
  return !in_gb && bytes[1] == '\n' ? done(2) : illegal(1);
}

// ---- ISO 2022: escape sequences put character sets in G0 to G2, and shifts choose among those
// ----

bool ends_escape(char byte) {
  return byte >= '@' && byte <= 'Z';
}

Step designate(const Codec& codec, State& state, std::string_view bytes) {
  constexpr size_t kLongestEscape = 16;
  // It may stand before the designation of JIS X 0208, to announce the revision of 1990.
  constexpr std::string_view kRevision = "&@";
  const bool knows_revision = !codec.is_korean_iso2022();

  size_t last = 1;
  while (last < kLongestEscape && last < bytes.size() && !ends_escape(bytes[last])) {
    last += knows_revision && bytes.substr(last).starts_with(kRevision) ? kRevision.size() + 1 : 1;
  }
  if (last >= kLongestEscape) {
    return illegal(1);
  }
  if (last >= bytes.size()) {
    return kIncomplete;
  }
  std::string_view middle = bytes.substr(1, last - 1);
  if (knows_revision && last == 5 && bytes.substr(3).starts_with("\x1b$B")) {
    middle = "$";
  }
  const uint8_t mark = byte_at(bytes, last) | (middle.starts_with('$') ? kDoubleByte : 0);
  if (word_at(codec.decoding, mark) == 0) {
    return illegal(last + 1);
  }
  if (middle == "(" || middle == "$" || middle == "$(") {
    state.sets[0] = mark;
  } else if (middle == ")" || middle == "$)") {
    state.sets[1] = mark;
  } else if (middle == "." && codec.extra != 0) {
    state.sets[2] = mark;
  } else {
    return illegal(last + 1);
  }
  return done(last + 1);
}

Step decode_escape(const Codec& codec, State& state, std::string_view bytes, std::u32string& out) {
  if (bytes.size() < 2) {
    return kIncomplete;
  }
  if (std::string_view("()$.&").find(bytes[1]) != std::string_view::npos) {
    return designate(codec, state, bytes);
  }
  if (bytes[1] != 'N' || codec.extra == 0) {
    state.flags |= kInForeignEscape;  // a terminal's, say, which passes through
    return emit(out, kEscape, 1);
  }
  if (bytes.size() < 3) {
    return kIncomplete;
  }
  const uint32_t root = word_at(codec.extra, state.sets[2]);
  const bool is_legal = root != 0 && walk(codec, root, bytes.substr(2), out).outcome == Step::kDone;
  return is_legal ? done(3) : illegal(3);
}

Step decode_iso2022(const Codec& codec, State& state, std::string_view bytes, std::u32string& out) {
  const uint8_t byte = byte_at(bytes, 0);
  if ((state.flags & kInForeignEscape) != 0) {
    state.flags ^= ends_escape(bytes[0]) ? kInForeignEscape : 0;
    return emit(out, byte, 1);
  }
  if (byte >= ' ') {
    const uint32_t root = word_at(codec.decoding, state.sets[state.flags & kShifted]);
    return root != 0 ? walk(codec, root, bytes, out) : illegal(1);
  }
  if (byte == kEscape) {
    return decode_escape(codec, state, bytes, out);
  }
  if ((byte == kShiftOut || byte == kShiftIn) && codec.is_korean_iso2022()) {
    state.flags = byte == kShiftOut ? state.flags | kShifted : state.flags & ~kShifted;
    return done(1);
  }
  if (byte == '\n') {
    state.flags &= ~kShifted;
  }
  return emit(out, byte, 1);
}

}  // namespace

Step decode_run(const Codec& codec, State& state, std::string_view& bytes, std::u32string& out) {
  while (!bytes.empty()) {
    const Step step = codec.scheme == Scheme::kIso2022 ? decode_iso2022(codec, state, bytes, out)
                      : codec.scheme == Scheme::kHz    ? decode_hz(codec, state, bytes, out)
                                                       : walk(codec, codec.decoding, bytes, out);
    if (step.outcome != Step::kDone) {
      return step;
    }
    bytes.remove_prefix(step.length);
  }
  return done(0);
}

State initial_decoder_state(const Codec& codec) {
  return codec.scheme == Scheme::kIso2022 ? State{{kAscii, kAscii, kAscii}} : State{};
}

// G1 stays, since a Korean text designates it only once.
void reset_decoder(const Codec& codec, State& state) {
  state.sets[0] = initial_decoder_state(codec).sets[0];
  state.flags &= ~kShifted;
}

}  // namespace krait::multibyte

// From characters to bytes, in each scheme.
#include "schemes.h"

namespace krait::multibyte {
namespace {

uint32_t code_of(const Codec& codec, char32_t character) {
  if (character >= kEncodingLimit) {
    return 0;
  }
  return word_at(word_at(codec.encoding, character >> 8), character & 0xFF);
}

uint32_t code_of_pair(const Codec& codec, char32_t first, char32_t second) {
  for (uint32_t row = codec.pairs; word_at(row, 0) != 0; row += 3) {
    if (word_at(row, 0) == first && word_at(row, 1) == second) {
      return word_at(row, 2);
    }
  }
  return 0;
}

void write_code(uint32_t code, std::string& out) {
  for (int shift = 24; shift > 0; shift -= 8) {
    if (code >> shift != 0) {
      out.push_back(static_cast<char>(code >> shift));
    }
  }
  out.push_back(static_cast<char>(code));
}

// Two schemes can spell characters that their tables lack.
Step encode_computed(const Codec& codec, char32_t character, std::string& out) {
  if (codec.scheme == Scheme::kGb18030 && character >= 0x10000) {
    uint32_t number = character - 0x10000 + kFirstSupplementaryCode;
    char bytes[4];
    for (size_t i = 4; i-- > 0; number /= kFourByteDigits[i].count) {
      bytes[i] = static_cast<char>(kFourByteDigits[i].lowest + number % kFourByteDigits[i].count);
    }
    out.append(bytes, 4);
    return done(1);
  }
  const uint32_t syllable = character - kFirstSyllable;
  const size_t initial = syllable / kFinals.size() / kVowels.size();
  if (codec.scheme != Scheme::kEucKr || initial >= kInitials.size()) {
    return illegal(1);
  }
  const char16_t vowel = kVowels[syllable / kFinals.size() % kVowels.size()];
  for (const char16_t letter :
       {kFiller, kInitials[initial], vowel, kFinals[syllable % kFinals.size()]}) {
    write_code(code_of(codec, letter), out);
  }
  return done(1);
}

void select_hz_mode(State& state, bool wants_gb, std::string& out) {
  if ((state.sets[0] != 0) != wants_gb) {
    out += wants_gb ? "~{" : "~}";
    state.sets[0] = wants_gb;
  }
}

void write_hz(State& state, uint32_t code, std::string& out) {
  select_hz_mode(state, code >= 0x80, out);
  if (code == '~') {
    out.push_back('~');
  }
  write_code(code & 0x7F7F, out);
}

// Korean text keeps its set in G1, and shifts to it. Japanese text designates each set to G0.
void select_character_set(const Codec& codec, State& state, uint8_t mark, std::string& out) {
  constexpr uint8_t kKorean = 'C' | kDoubleByte;
  constexpr uint8_t kJisX0208 = 'B' | kDoubleByte;
  const bool shifts = mark == kKorean && codec.is_korean_iso2022();
  if (uint8_t& designated = state.sets[shifts]; designated != mark) {
    designated = mark;
    out += kEscape;
    out += shifts ? "$)" : mark == kJisX0208 ? "$" : mark >= kDoubleByte ? "$(" : "(";
    out += static_cast<char>(mark & ~kDoubleByte);
  }
  if (((state.flags & kShifted) != 0) != shifts) {
    state.flags ^= kShifted;
    out += shifts ? kShiftOut : kShiftIn;
  }
}

}  // namespace

Step encode_one(const Codec& codec, State& state, char32_t character, char32_t next,
                std::string& out) {
  uint32_t code = code_of(codec, character);
  size_t length = 1;
  if (code >> 24 == kMayCombine) {
    if (next == kNotYetKnown) {
      return kIncomplete;
    }
    const uint32_t combined = code_of_pair(codec, character, next);
    code = combined != 0 ? combined : code & kDataMask;
    length = combined != 0 ? 2 : 1;
  }
  if (code == 0 && character != 0) {
    return encode_computed(codec, character, out);
  }
  if (codec.scheme == Scheme::kHz) {
    write_hz(state, code, out);
  } else if (codec.scheme == Scheme::kIso2022) {
    select_character_set(codec, state, code >> 16 != 0 ? code >> 16 : kAscii, out);
    write_code(code & 0xFFFF, out);
  } else {
    write_code(code, out);
  }
  return done(length);
}

State initial_encoder_state(const Codec& codec) {
  return codec.scheme == Scheme::kIso2022 ? State{{kAscii, kAscii}} : State{};
}

void reset_encoder(const Codec& codec, State& state, std::string& out) {
  if (codec.scheme == Scheme::kHz) {
    select_hz_mode(state, false, out);
  } else if (codec.scheme == Scheme::kIso2022) {
    select_character_set(codec, state, kAscii, out);
  }
}

}  // namespace krait::multibyte

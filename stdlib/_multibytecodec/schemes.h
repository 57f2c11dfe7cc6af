// How each family of encodings spells one character. Nothing here knows of Python.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "tables.h"

namespace krait::multibyte {

// The mode that earlier text has selected. `getstate` shows these bytes, so they lie as CPython's.
struct State {
  std::array<uint8_t, 4> sets{};  // ISO 2022: the marks of G0 to G3. HZ: the first is 1 in GB mode
  uint8_t flags = 0;
  std::array<uint8_t, 3> unused{};
};

// What became of the start of the input.
struct Step {
  enum Outcome : uint8_t { kDone, kIllegal, kIncomplete };

  Outcome outcome;
  size_t length = 0;  // that was read, or is to blame
};

inline Step illegal(size_t length) {
  return {Step::kIllegal, length};
}

inline Step done(size_t length) {
  return {Step::kDone, length};
}

inline constexpr Step kIncomplete{Step::kIncomplete};
inline constexpr char32_t kEndOfText = 0x110000;
inline constexpr char32_t kNotYetKnown = 0x110001;

inline constexpr uint8_t kAscii = 'B';
inline constexpr uint8_t kDoubleByte = 0x80;  // in a mark
inline constexpr uint8_t kShifted = 1;        // a flag: G1 is in use
inline constexpr uint8_t kInForeignEscape = 2;
inline constexpr char kEscape = 0x1B;
inline constexpr char kShiftOut = 0x0E;
inline constexpr char kShiftIn = 0x0F;

// EUC-KR spells a syllable that it lacks as a filler and three letters, each from row 4.
inline constexpr char32_t kFirstSyllable = 0xAC00;
inline constexpr std::u16string_view kInitials = u"ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";
inline constexpr std::u16string_view kVowels = u"ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ";
inline constexpr std::u16string_view kFinals =
    u"\u3164ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ";
inline constexpr char16_t kFiller = kFinals[0];

// GB 18030 numbers its four-byte codes, whose bytes are the digits in these ranges.
struct DigitRange {
  uint8_t lowest;
  uint8_t count;
};
inline constexpr DigitRange kFourByteDigits[] = {{0x81, 126}, {0x30, 10}, {0x81, 126}, {0x30, 10}};
inline constexpr uint32_t kFirstPlaneCodes = 39420;
inline constexpr uint32_t kFirstSupplementaryCode = 189000;  // from here on they follow Unicode

// ---- Decoding ----

// Decodes until `bytes` is empty, or starts with what the result describes.
Step decode_run(const Codec& codec, State& state, std::string_view& bytes, std::u32string& out);
State initial_decoder_state(const Codec& codec);
void reset_decoder(const Codec& codec, State& state);

// ---- Encoding ----

// `next` is the character that follows, kEndOfText or kNotYetKnown.
Step encode_one(const Codec& codec, State& state, char32_t character, char32_t next,
                std::string& out);
State initial_encoder_state(const Codec& codec);
// Writes what returns to ASCII.
void reset_encoder(const Codec& codec, State& state, std::string& out);

}  // namespace krait::multibyte

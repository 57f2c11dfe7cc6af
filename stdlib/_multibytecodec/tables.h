// The tables that tools/generate/multibyte_tables.py writes. They are one array of 32-bit words,
// and refer to each other by offset. An offset of zero means that there is none.
//
// Decoding walks a trie. A node has an entry for each byte: an EntryKind, above 24 bits of data.
//
// Encoding finds a page of 256 characters in a directory, and then the character's code: its bytes,
// as a big-endian number; or zero. In ISO 2022, the third byte is the mark of the character set.
#pragma once

#include <cstdint>
#include <string_view>

extern "C" const uint32_t krait_multibyte_words[];

namespace krait::multibyte {

enum class EntryKind : uint8_t {
  kCharacter,
  kPair,      // the offset of two characters
  kBranch,    // the offset of the node for the next byte
  kIllegal,   // how many bytes to blame
  kComputed,  // the start of a longer sequence, which the scheme works out
};

// The top byte of a code, if its character may begin one of the codec's pairs.
inline constexpr uint32_t kMayCombine = 1;
inline constexpr uint32_t kDataMask = 0xFFFFFF;
inline constexpr char32_t kEncodingLimit = 0x30000;

enum class Scheme : uint8_t { kPlain, kGb18030, kEucKr, kHz, kIso2022 };

struct Codec {
  const char* name;
  const char* region;  // which `_codecs_*` module offers it
  Scheme scheme;
  uint32_t decoding;  // the root node; in ISO 2022, a root for each mark
  uint32_t encoding;  // the directory of pages
  uint32_t pairs;     // two characters and their one code, again and again, up to a zero
  // In GB 18030, the characters of the four-byte codes. In ISO 2022, a root for each mark that a
  // single shift can use.
  uint32_t extra;

  bool is_korean_iso2022() const { return std::string_view(name) == "iso2022_kr"; }
};

// The last has no name.
extern const Codec kCodecs[];

inline uint32_t word_at(uint32_t table, uint32_t index) {
  return krait_multibyte_words[table + index];
}

}  // namespace krait::multibyte

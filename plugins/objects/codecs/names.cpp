// The built-in codecs, by their names.
#include "codecs/codecs.h"

namespace krait {
namespace {

constexpr uint32_t kAll = kLastCharacter + 1;

struct Entry {
  Codec codec;
  std::string_view aliases;  // normalized, each between spaces
};

constexpr Entry kEntries[] = {
    {{"utf-8", kAll, 1}, " utf_8 utf8 u8 utf cp65001 "},
    {{"ascii", 0x80, 1}, " ascii us_ascii us 646 ansi_x3.4_1968 "},
    {{"latin-1", 0x100, 1}, " latin_1 latin1 latin l1 iso_8859_1 iso8859_1 iso8859 8859 cp819 "},
    {{"utf-16", kAll, 2, false, true}, " utf_16 utf16 u16 "},
    {{"utf-16-le", kAll, 2}, " utf_16_le utf_16le "},
    {{"utf-16-be", kAll, 2, true}, " utf_16_be utf_16be "},
    {{"utf-32", kAll, 4, false, true}, " utf_32 utf32 u32 "},
    {{"utf-32-le", kAll, 4}, " utf_32_le utf_32le "},
    {{"utf-32-be", kAll, 4, true}, " utf_32_be utf_32be "},
};

}  // namespace

std::string normalize_encoding(std::string_view encoding) {
  std::string name;
  bool has_gap = false;
  for (const char character : encoding) {
    const bool is_letter = (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
    if (!is_letter && character != '.' && (character < '0' || character > '9')) {
      has_gap = !name.empty();
      continue;
    }
    name += std::exchange(has_gap, false) ? "_" : "";
    name += is_letter ? static_cast<char>(character | 0x20) : character;
  }
  return name;
}

const Codec* find_codec(std::string_view encoding) {
  if (encoding == "utf8" || encoding == "UTF-8") {  // as common as its proper name
    return &kEntries[0].codec;
  }
  for (const Entry& entry : kEntries) {
    if (encoding == entry.codec.name) {
      return &entry.codec;
    }
  }
  const std::string name = ' ' + normalize_encoding(encoding) + ' ';
  for (const Entry& entry : kEntries) {
    if (entry.aliases.find(name) != kNotFound && encoding.find('\0') == kNotFound) {
      return &entry.codec;
    }
  }
  return nullptr;
}

const Codec& with_byte_order(const Codec& codec, bool is_big_endian) {
  return std::find_if(std::begin(kEntries), std::end(kEntries),
                      [&](const Entry& entry) {
                        return entry.codec.unit_size == codec.unit_size &&
                               !entry.codec.has_byte_order_mark &&
                               entry.codec.is_big_endian == is_big_endian;
                      })
      ->codec;
}

}  // namespace krait

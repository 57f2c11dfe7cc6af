// Reads a code object's location table.
#pragma once

#include <layouts/internals.h>

namespace krait {

// Each entry gives one span to a run of up to eight code units. Its first byte is 1, four bits
// for its form, and three for the run's length less one.
class LocationReader {
 public:
  explicit LocationReader(const Code& code)
      : rest_(code.parts.location_table.as<Bytes>().view()), line_(code.parts.first_line) {}

  // False at the end of the table.
  bool advance() {
    if (rest_.empty()) {
      return false;
    }
    const uint32_t head = byte();
    start = end;
    end += (head & 7) + 1;
    span = read_span(head >> 3 & 15);
    return true;
  }

  uint32_t start = 0;
  uint32_t end = 0;
  KrSpan span{};

 private:
  enum Form : uint32_t { kFirstOneLine = 10, kNoColumns = 13, kLong = 14, kNowhere = 15 };

  KrSpan read_span(uint32_t form) {
    if (form == kNowhere) {
      return {-1, -1, -1, -1};
    }
    if (form == kNoColumns) {
      line_ += signed_number();
      return {line_, -1, line_, -1};
    }
    if (form == kLong) {
      line_ += signed_number();
      const int32_t end_line = line_ + number();
      const int32_t column = number() - 1;
      return {line_, column, end_line, number() - 1};
    }
    if (form >= kFirstOneLine) {
      line_ += static_cast<int32_t>(form - kFirstOneLine);
      const int32_t column = byte();
      return {line_, column, line_, byte()};
    }
    const int32_t packed = byte();
    const int32_t column = static_cast<int32_t>(form) * 8 + (packed >> 4);
    return {line_, column, line_, column + (packed & 15)};
  }

  uint8_t byte() {
    if (rest_.empty()) {
      return 0;
    }
    const auto first = static_cast<uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return first;
  }

  // Six bits a byte, least significant first. Bit 6 says that more follow.
  int32_t number() {
    uint32_t result = 0;
    uint32_t part = 64;
    for (uint32_t shift = 0; (part & 64) != 0 && shift < 32; shift += 6) {
      part = byte();
      result |= (part & 63) << shift;
    }
    return static_cast<int32_t>(result);
  }

  int32_t signed_number() {
    const int32_t encoded = number();
    return (encoded & 1) != 0 ? -(encoded >> 1) : encoded >> 1;
  }

  std::string_view rest_;
  int32_t line_;
};

// An unknown line or column is None.
inline Value position_value(int32_t number) {
  return number < 0 ? None : Value::from_small_int(number);
}

}  // namespace krait

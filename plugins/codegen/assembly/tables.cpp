#include "assembly/tables.h"

namespace krait::codegen {
namespace {

// Both tables write numbers six bits to a byte. The top bit marks the first byte of an entry.
constexpr uint8_t kEntryStart = 0x80;
constexpr uint8_t kMoreFollows = 0x40;
constexpr uint8_t kDigitMask = 0x3f;

constexpr int kLongestLocationEntry = 8;             // in code units
constexpr size_t kLargestLocationEntry = 1 + 4 * 6;  // in bytes: a heading and four numbers

// Forms 0 to 9 are on the same line, and hold the upper bits of the column themselves.
enum LocationForm { kOneLine = 10, kNoColumns = 13, kLongForm = 14, kNoLocation = 15 };

}  // namespace

LocationTableWriter::LocationTableWriter(Memory& memory, size_t code_units, int first_line)
    : start_(allocate<char>(memory, code_units * kLargestLocationEntry).data()),
      next_(start_),
      line_(first_line) {}

std::string_view LocationTableWriter::finish() {
  flush();
  return {start_, next_};
}

void LocationTableWriter::flush() {
  while (units_ > 0) {
    int units = std::min(units_, kLongestLocationEntry);
    write_entry(units);
    units_ -= units;
  }
}

void LocationTableWriter::write_entry(int units) {
  auto [line, column, end_line, end_column] = span_;
  if (line < 0) {
    write_heading(kNoLocation, units);
    return;
  }
  int step = line - line_;
  line_ = line;
  bool has_columns = column >= 0 && end_column >= 0;
  bool is_plain = has_columns && end_line == line;

  if (!has_columns && (end_line == line || end_line < 0)) {
    write_heading(kNoColumns, units);
    write_signed(step);
  } else if (is_plain && step == 0 && column < 80 && end_column >= column &&
             end_column - column < 16) {
    write_heading(column >> 3, units);
    write_byte((column & 7) << 4 | (end_column - column));
  } else if (is_plain && step >= 0 && step < 3 && column < 128 && end_column < 128) {
    write_heading(kOneLine + step, units);
    write_byte(column);
    write_byte(end_column);
  } else {
    write_heading(kLongForm, units);
    write_signed(step);
    write_number(static_cast<uint32_t>(end_line) - line);
    write_number(static_cast<uint32_t>(column) + 1);
    write_number(static_cast<uint32_t>(end_column) + 1);
  }
}

void LocationTableWriter::write_heading(int form, int units) {
  write_byte(kEntryStart | form << 3 | (units - 1));
}

// Least significant digit first.
void LocationTableWriter::write_number(uint32_t number) {
  for (; number > kDigitMask; number >>= 6) {
    write_byte(kMoreFollows | (number & kDigitMask));
  }
  write_byte(number);
}

void LocationTableWriter::write_signed(int number) {
  auto bits = static_cast<uint32_t>(number);
  write_number(number < 0 ? -bits << 1 | 1 : bits << 1);
}

void ExceptionTableWriter::set_handler(const Block* handler, int offset) {
  if (handler == handler_) {
    return;
  }
  if (handler_ != nullptr) {
    int position_slots = handler_->receives_position ? 1 : 0;
    int depth = handler_->start_depth - 1 - position_slots;
    write_number(start_, kEntryStart);
    write_number(offset - start_);
    write_number(handler_->offset);
    write_number(depth << 1 | position_slots);
  }
  handler_ = handler;
  start_ = offset;
}

// Most significant digit first.
void ExceptionTableWriter::write_number(uint32_t number, uint8_t first_bits) {
  for (int shift = 24; shift > 0; shift -= 6) {
    if (number >> shift != 0) {
      table_.push_back(
          static_cast<char>(first_bits | kMoreFollows | (number >> shift & kDigitMask)));
      first_bits = 0;
    }
  }
  table_.push_back(static_cast<char>(first_bits | (number & kDigitMask)));
}

}  // namespace krait::codegen

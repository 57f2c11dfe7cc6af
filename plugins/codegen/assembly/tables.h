// The two side tables of a code object. Each writer is told of every instruction in turn, and
// makes one entry of a run that agrees.
#pragma once

#include <string>

#include "flow/graph.h"

namespace krait::codegen {

class LocationTableWriter {
 public:
  LocationTableWriter(Memory& memory, size_t code_units, int first_line);

  void add(const KrSpan& span, int units) {
    if (std::memcmp(&span, &span_, sizeof(span)) != 0) {
      flush();
      span_ = span;
    }
    units_ += units;
  }
  std::string_view finish();

 private:
  void flush();
  void write_entry(int units);
  void write_byte(uint32_t byte) { *next_++ = static_cast<char>(byte); }
  void write_heading(int form, int units);
  void write_number(uint32_t number);
  void write_signed(int number);

  char* start_;  // of room for the longest table that the code could need
  char* next_;
  int line_;  // of the last entry that had one
  KrSpan span_ = kNoSpan;
  int units_ = 0;
};

class ExceptionTableWriter {
 public:
  explicit ExceptionTableWriter(std::string& table) : table_(table) {}

  // From `offset` on, `handler` is active. It may be null.
  void set_handler(const Block* handler, int offset);

 private:
  void write_number(uint32_t number, uint8_t first_bits = 0);

  std::string& table_;
  const Block* handler_ = nullptr;
  int start_ = 0;
};

}  // namespace krait::codegen

// The two side tables of a code object. Each writer is told of every instruction in turn, and
// makes one entry of a run that agrees.
#pragma once

#include <string>

#include "flow/graph.h"

namespace krait::codegen {

class LocationTableWriter {
 public:
  LocationTableWriter(std::string& table, int first_line) : table_(table), line_(first_line) {}

  void add(KrSpan span, int units);
  void flush();

 private:
  void write_entry(int units);
  void write_heading(int form, int units);
  void write_number(uint32_t number);
  void write_signed(int number);

  std::string& table_;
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

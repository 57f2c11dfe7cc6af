// A frame as the verifier sees it: what is known of each slot, on every path that leads here.
#pragma once

#include "verifier/outline.h"

namespace krait::verifier {

// Only what some instruction relies on unchecked. Where paths meet, the common facts remain.
enum Fact : uint16_t {
  kIsHeld = 1 << 0,  // null, or an owned reference
  kIsNotNull = 1 << 1,
  kIsCell = 1 << 2,
  kIsList = 1 << 3,
  kIsSet = 1 << 4,
  kIsStr = 1 << 5,
  kIsTuple = 1 << 6,
  kIsPrivateDictOrNull = 1 << 7,  // a call may borrow its values
  kIsLoopEnd = 1 << 8,            // what FOR_ITER leaves for END_FOR, which may be nothing at all
  // These four go with a `count`.
  kIsNames = 1 << 9,      // a tuple of so many strings
  kIsCells = 1 << 10,     // a tuple of so many cells
  kIsCode = 1 << 11,      // with so many free variables
  kIsFunction = 1 << 12,  // likewise

  kIsValue = kIsHeld | kIsNotNull,
  kIsCounted = kIsNames | kIsCells | kIsCode | kIsFunction
};

struct Entry {
  uint32_t facts = kIsValue;
  uint32_t count = 0;

  bool has(uint32_t wanted) const { return (facts & wanted) == wanted; }
};

inline bool is_shared(const KrCode& code, uint32_t variable) {
  return (code.variable_kinds[variable] & (KR_VARIABLE_CELL | KR_VARIABLE_FREE)) != 0;
}

// `value` may be null.
Entry entry_for(Value value);

struct AbstractFrame {
  // As a call leaves it: with the parameters bound.
  static AbstractFrame at_start(const Code& code);
  static AbstractFrame of(const KrFrame& frame, size_t depth);

  Entry variable(uint32_t index) const { return {static_cast<uint8_t>(variables[index])}; }
  void set_variable(const KrCode& code, uint32_t index, Entry entry);

  // Keeps the facts that `other` has too. Returns whether any was lost.
  bool merge(const AbstractFrame& other, uint32_t source);

  std::string variables;  // a byte of facts each; most are short enough to need no allocation
  std::vector<Entry> stack;
  bool is_in_generator = false;
};

}  // namespace krait::verifier

// The `marshal` format, version 5, as CPython 3.14 has it. A value is a tag and then its contents.
// Numbers are little-endian, and sizes take four bytes.
#pragma once

#include "model.h"

namespace krait::marshal {

inline constexpr int64_t kVersion = 5;
inline constexpr int kDeepest = 2000;
inline constexpr int kDigitBits = 15;  // of a large int

enum Tag : uint8_t {
  kEnd = '0',  // of a dict
  kNone = 'N',
  kFalse = 'F',
  kTrue = 'T',
  kStopIteration = 'S',
  kEllipsis = '.',
  kInt32 = 'i',
  kInt64 = 'I',
  kLargeInt = 'l',
  kTextFloat = 'f',
  kFloat = 'g',
  kTextComplex = 'x',
  kComplex = 'y',
  kBytes = 's',
  kStr = 'u',
  kInternedStr = 't',
  kAscii = 'a',
  kInternedAscii = 'A',
  kShortAscii = 'z',
  kShortInternedAscii = 'Z',
  kTuple = '(',
  kShortTuple = ')',
  kList = '[',
  kDict = '{',
  kSet = '<',
  kFrozenSet = '>',
  kSlice = ':',
  kCode = 'c',
  kReference = 'r',    // to an earlier value that had the next bit
  kIsReferable = 0x80  // added to a tag
};

Ref dump(Thread& thread, Value value, int64_t version = kVersion, bool allows_code = true);

enum class CodePolicy { kRefuse, kVerify, kTrust };

// Reads from `data` and then, if there is one, from `file`.
Ref load(Thread& thread, std::string_view data, Value file = {},
         CodePolicy policy = CodePolicy::kVerify);

}  // namespace krait::marshal

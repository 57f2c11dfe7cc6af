// The numbers that `re._compiler` writes. They are those of `re._constants`.
#pragma once

#include <cstdint>

namespace krait::sre {

using Word = uint32_t;

inline constexpr Word kMagic = 20230612;
inline constexpr Word kUnbounded = UINT32_MAX;  // as the most repetitions
inline constexpr int64_t kMostGroups = INT32_MAX / 2;

namespace code {

enum Operator : Word {
  kFailure,
  kSuccess,
  kAny,
  kAnyAll,
  kAssert,
  kAssertNot,
  kAt,
  kBranch,
  kCategory,
  kCharset,
  kBigCharset,
  kGroupRef,
  kGroupRefExists,
  kIn,
  kInfo,
  kJump,
  kLiteral,
  kMark,
  kMaxUntil,
  kMinUntil,
  kNotLiteral,
  kNegate,
  kRange,
  kRepeat,
  kRepeatOne,
  kSubpattern,
  kMinRepeatOne,
  kAtomicGroup,
  kPossessiveRepeat,
  kPossessiveRepeatOne,
  // GROUPREF, IN, LITERAL and NOT_LITERAL follow, in that order, for each Folding but the first.
  kFirstIgnoring,
  kRangeUnicodeIgnore = kFirstIgnoring + 12,
};

}  // namespace code

// How a character of the subject is changed before it is compared.
enum class Folding : uint8_t { kNone, kAscii, kLocale, kUnicode };

enum class Anchor : Word {
  kBeginning,
  kBeginningOfLine,
  kBeginningOfString,
  kBoundary,
  kNonBoundary,
  kEnd,
  kEndOfLine,
  kEndOfString,
  kLocaleBoundary,
  kLocaleNonBoundary,
  kUnicodeBoundary,
  kUnicodeNonBoundary,
};

// The odd number after each is its complement.
enum Category : Word {
  kDigit = 0,
  kSpace = 2,
  kWord = 4,
  kLineBreak = 6,
  kLocaleWord = 8,
  kUnicodeDigit = 10,
  kUnicodeSpace = 12,
  kUnicodeWord = 14,
  kUnicodeLineBreak = 16,
  kCategoryCount = 18,
};

enum Flag : int64_t {
  kIgnoreCaseFlag = 2,
  kLocaleFlag = 4,
  kMultilineFlag = 8,
  kDotAllFlag = 16,
  kUnicodeFlag = 32,
  kVerboseFlag = 64,
  kDebugFlag = 128,
  kAsciiFlag = 256,
};

}  // namespace krait::sre

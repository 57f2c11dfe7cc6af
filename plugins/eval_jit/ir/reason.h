#pragma once

#include <cstddef>
#include <cstdint>

namespace krait::jit {

enum class Reason : uint8_t {
#define KR_REASON(name, misses, text) k##name,
#include "ir/reasons.def"
#undef KR_REASON
};

struct ReasonFacts {
  int misses;
  const char* text;
};

inline constexpr int kNoFault = -1;

inline constexpr ReasonFacts kReasons[] = {
#define KR_REASON(name, misses, text) {misses, text},
#include "ir/reasons.def"
#undef KR_REASON
};

constexpr const ReasonFacts& facts_of(Reason reason) {
  return kReasons[static_cast<size_t>(reason)];
}

}  // namespace krait::jit

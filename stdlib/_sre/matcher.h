// Runs a Program on a text, by backtracking.
#pragma once

#include "program.h"

namespace krait::sre {

inline constexpr int64_t kUnset = -1;

struct Span {
  int64_t start = kUnset;
  int64_t end = kUnset;
};

enum class Goal : uint8_t {
  kSearch,  // a match anywhere
  kPrefix,  // one that starts at the start
  kWhole,   // one that also ends at the end
};

// What a loop or a fence remembers.
struct Register {
  int64_t position;  // where the latest optional round began; or where the fence stands
  int64_t count;     // of the rounds so far; or the stack's height at the fence
};

// The stack holds choices to come back to, and between them the old values of all that has changed,
// so that popping it restores the state in which a choice was made.
struct StackEntry {
  enum Kind : uint32_t {
    kAlternative,  // resume at instruction `index` and `position`
    kGiveBack,     // the greedy run at `index` ends at `position`, and may shrink to `extra`
    kTakeMore,     // the lazy run at `index` ends at `position`, and may grow to `extra`
    kLazyRound,    // the lazy loop at `index` may go round from `position`
    kOldMark,      // mark `index` was `position`, and the last group was `extra`
    kOldRegister,  // register `index` was {position, extra}
  };

  Kind kind;
  uint32_t index;
  int64_t position;
  int64_t extra;
};

// The memory of a match in progress.
struct Workspace {
  std::vector<int64_t> marks;  // where each group starts and ends; the whole match is first
  std::vector<Register> registers;
  std::vector<StackEntry> stack;  // all of its size is room: the matcher knows the height
  int64_t last_group = kUnset;
};

class Matcher {
 public:
  explicit Matcher(const Program& program);
  Matcher(const Matcher&) = delete;
  ~Matcher();

  // Looks in `text` from `range.start`, as if it ended at `range.end`. With `must_advance`, an
  // empty match at the start does not count. Signal handlers and other threads may run meanwhile.
  Result<bool> find(Thread& thread, KrCharacters text, Span range, Goal goal, bool must_advance);

  // These describe the latest match.
  Span group(size_t index) const {
    const Span span{workspace_.marks[2 * index], workspace_.marks[2 * index + 1]};
    return span.start == kUnset || span.end < span.start ? Span() : span;
  }
  int64_t last_group() const { return workspace_.last_group; }

 private:
  const Program& program_;
  Workspace workspace_;
};

}  // namespace krait::sre

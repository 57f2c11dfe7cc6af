// A pattern in the form that the matcher runs. `re._compiler` nests its code; a Program is flat,
// has been checked, and knows which characters can come next at each of its instructions.
//
//   a|b       Split L; a; Jump End; L: b; End:
//   (?:ab)*   EnterLoop; L: GreedyLoop End; a; b; Jump L; End:
//   (?>ab)    Fence; a; b; Commit
//   (?=ab)    Fence; a; b; CommitAndRewind
//   (?<!ab)   Fence; Split End; StepBack 2; a; b; Reject; End:
#pragma once

#include <krait/module.h>

#include <algorithm>
#include <bitset>
#include <string>

#include "character_class.h"

namespace krait::sre {

enum class Operation : uint8_t {
  kAccept,
  kFail,
  kLiteral,          // argument: the character
  kClass,            // argument: the class
  kGreedyRun,        // argument: the class; from `fewest` to `most` of its members
  kLazyRun,          //
  kPossessiveRun,    //
  kAnchor,           // argument: the Anchor
  kMark,             // argument: the mark, two to a group
  kBackreference,    // argument: the group's first mark
  kJumpUnlessGroup,  // argument: the group's first mark
  kJump,
  kSplit,            // goes on, and comes back to try `target`
  kEnterLoop,        // argument: the register
  kGreedyLoop,       // argument: the register; the body follows, and `target` is the way out
  kLazyLoop,         //
  kFence,            // argument: the register, which notes the position and the stack's height
  kCommit,           // argument: a fence's register; forgets the choices made since
  kCommitAndRewind,  // likewise, and returns to the fence's position
  kReject,           // undoes everything since the fence, and fails
  kStepBack,         // argument: how far
};

// The characters with which a match can go on from an instruction: one bit for each of Latin-1, one
// for all the rest, and one for the end of the text. It may say yes in vain.
inline constexpr size_t kWideCharacter = 256;
inline constexpr size_t kEndOfText = 257;
using Starters = std::bitset<258>;

struct Instruction {
  Operation operation;
  Folding folding = Folding::kNone;  // of a backreference
  Word argument = 0;
  Word target = 0;
  Word fewest = 0;
  Word most = 0;
  Starters starters;
};

// The characters with which each match starts.
struct Prefix {
  std::vector<Word> characters;
  // For each length, that of the longest shorter start of the prefix that also ends there. A search
  // falls back on it, and so never reads a character twice (Knuth, Morris and Pratt).
  std::vector<uint32_t> borders;
  std::string head;          // the first few, as far as they are Latin-1
  size_t literal_count = 0;  // the instructions at the start that only match these
};

struct Program {
  std::vector<Instruction> instructions;
  std::vector<CharacterClass> classes;
  size_t group_count = 0;  // without the whole match
  size_t register_count = 0;
  int64_t shortest = 0;  // no match has fewer characters
  Prefix prefix;
  bool is_anchored = false;  // at the beginning of the string
};

// Raises RuntimeError if the code is malformed.
Result<Program> translate(Thread& thread, std::span<const Word> code, size_t group_count);

// Fills in the starters, the prefix and the anchoring.
void analyze(Program& program);

}  // namespace krait::sre

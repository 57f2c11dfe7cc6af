// Works out what lets the matcher skip attempts that are bound to fail.
#include "program.h"

namespace krait::sre {
namespace {

constexpr size_t kLongestHead = 16;

Starters starters_of(const CharacterClass& members) {
  Starters result;
  for (size_t character = 0; character < 256; ++character) {
    result[character] = members.may_contain(character);
  }
  return result.set(kWideCharacter);
}

Starters starters_at(const std::vector<Instruction>& instructions, size_t index,
                     const std::vector<Starters>& classes) {
  const Instruction& self = instructions[index];
  const auto next = [&] { return instructions[index + 1].starters; };
  const Starters& target = instructions[self.target].starters;
  switch (self.operation) {
    case Operation::kFail:
      return {};
    case Operation::kLiteral:
      return Starters().set(std::min<size_t>(self.argument, kWideCharacter));
    case Operation::kClass:
      return classes[self.argument];
    case Operation::kGreedyRun:
    case Operation::kLazyRun:
    case Operation::kPossessiveRun:
      return self.fewest > 0 ? classes[self.argument] : classes[self.argument] | next();
    case Operation::kAnchor:
    case Operation::kMark:
    case Operation::kFence:
      return next();
    case Operation::kEnterLoop:
      return instructions[instructions[index + 1].fewest > 0 ? index + 2 : index + 1].starters;
    case Operation::kJump:
      return target;
    case Operation::kJumpUnlessGroup:
    case Operation::kSplit:
    case Operation::kGreedyLoop:
    case Operation::kLazyLoop:
      return next() | target;
    default:
      // This includes the ends of atomic groups and lookarounds. Reaching one discards choices, so
      // it must be reached even if the match fails right after.
      return Starters().set();
  }
}

void find_prefix(Program& program) {
  Prefix& prefix = program.prefix;
  for (size_t i = 0; i < program.instructions.size(); ++i) {
    const Instruction& instruction = program.instructions[i];
    const auto anchor = static_cast<Anchor>(instruction.argument);
    if (instruction.operation == Operation::kAnchor) {
      program.is_anchored |= anchor == Anchor::kBeginning || anchor == Anchor::kBeginningOfString;
    } else if (instruction.operation == Operation::kLiteral) {
      prefix.characters.push_back(instruction.argument);
      prefix.literal_count += prefix.literal_count == i ? 1 : 0;
    } else if (instruction.operation != Operation::kMark) {
      return;
    }
  }
}

void prepare_search(Prefix& prefix) {
  const std::vector<Word>& characters = prefix.characters;
  for (const Word character : characters) {
    if (character > UINT8_MAX || prefix.head.size() == kLongestHead) {
      break;
    }
    prefix.head += static_cast<char>(character);
  }
  prefix.borders.resize(characters.size() + 1);
  uint32_t border = 0;
  for (size_t i = 1; i < characters.size(); ++i) {
    while (border > 0 && characters[i] != characters[border]) {
      border = prefix.borders[border];
    }
    border += characters[i] == characters[border] ? 1 : 0;
    prefix.borders[i + 1] = border;
  }
}

}  // namespace

void analyze(Program& program) {
  std::vector<Instruction>& instructions = program.instructions;
  std::vector<Starters> classes;
  std::ranges::transform(program.classes, std::back_inserter(classes), starters_of);

  // Every step narrows an estimate that is already safe. The second pass carries what the first
  // learned about a loop to the jump that closes it.
  for (Instruction& instruction : instructions) {
    instruction.starters.set();
  }
  for (int pass = 0; pass < 2; ++pass) {
    for (size_t i = instructions.size(); i-- > 0;) {
      instructions[i].starters = starters_at(instructions, i, classes);
    }
  }

  // In `\d+;`, giving a digit back cannot help.
  for (size_t i = 0; i < instructions.size(); ++i) {
    if (instructions[i].operation == Operation::kGreedyRun &&
        (classes[instructions[i].argument] & instructions[i + 1].starters).none()) {
      instructions[i].operation = Operation::kPossessiveRun;
    }
  }
  find_prefix(program);
  prepare_search(program.prefix);
}

}  // namespace krait::sre

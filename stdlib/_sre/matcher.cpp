#include "matcher.h"

#include "prefix_search.h"

namespace krait::sre {
namespace {

// The last matcher's memory, so that most matches allocate nothing. The GIL guards it.
Workspace spare;
constexpr size_t kLargestSpareStack = 4096;

// The matcher for text of one width.
template <class Character>
class Machine {
 public:
  Machine(Thread& thread, const Program& program, Workspace& workspace, const Character* text,
          int64_t end)
      : thread_(thread),
        program_(program),
        instructions_(program.instructions.data()),
        workspace_(workspace),
        text_(text),
        end_(end) {}

  Result<bool> find(int64_t start, Goal goal, bool must_advance) {
    must_reach_end_ = goal == Goal::kWhole;
    forbidden_end_ = must_advance ? start : kUnset;
    int64_t last = end_ - program_.shortest;
    if (goal != Goal::kSearch || program_.is_anchored) {
      last = std::min(last, start);
    }
    if (start < last && !program_.prefix.characters.empty()) {
      return find_by_prefix(start, last);
    }
    for (; start <= last; ++start) {
      if (may_start(instructions_, start) && KR_TRY(attempt(start))) {
        return true;
      }
    }
    return false;
  }

 private:
  Result<bool> find_by_prefix(int64_t start, int64_t last) {
    PrefixSearch<Character> search(program_.prefix, text_, start, end_);
    while ((start = search.next()) <= last) {
      if (KR_TRY(attempt(start, program_.prefix.literal_count))) {
        return true;
      }
    }
    return false;
  }

  bool may_start(const Instruction* instruction, int64_t position) const {
    return instruction->starters[position < end_ ? std::min<size_t>(text_[position], kWideCharacter)
                                                 : kEndOfText];
  }

  // A failed attempt leaves the stack empty, and so all the marks unset again. The first `known`
  // instructions are literals that have been seen to match.
  Result<bool> attempt(int64_t start, int64_t known = 0) {
    const Instruction* next = instructions_ + known;
    int64_t position = start + known;
    while (true) {
      const Instruction& self = *next++;
      bool is_good = true;
      switch (self.operation) {
        case Operation::kAccept:
          if (position != forbidden_end_ && (position == end_ || !must_reach_end_)) {
            workspace_.marks[0] = start;
            workspace_.marks[1] = position;
            return true;
          }
          [[fallthrough]];
        case Operation::kFail:
          is_good = false;
          break;
        case Operation::kLiteral:
          is_good = position < end_ && text_[position++] == self.argument;
          break;
        case Operation::kClass:
          is_good = position < end_ && members(self).contains(text_[position++]);
          break;
        case Operation::kGreedyRun:
        case Operation::kPossessiveRun:
          is_good = take_most(self, position);
          break;
        case Operation::kLazyRun:
          is_good = take_fewest(self, position);
          break;
        case Operation::kAnchor:
          is_good = is_at(static_cast<Anchor>(self.argument), position);
          break;
        case Operation::kMark:
          mark(self.argument, position);
          break;
        case Operation::kBackreference:
          is_good = repeats_group(self, position);
          break;
        case Operation::kJumpUnlessGroup:
          next = has_group(self.argument) ? next : target(self);
          break;
        case Operation::kJump:
          next = target(self);
          break;
        case Operation::kSplit:
          if (may_start(next, position)) {
            offer(target(self), position);
          } else {
            next = target(self);
          }
          break;
        case Operation::kEnterLoop:
          set_register(self.argument, {kUnset, 0});
          break;
        case Operation::kGreedyLoop:
        case Operation::kLazyLoop:
          KR_TRY(poll_interrupts(thread_));
          next = decide_round(self, position);
          break;
        case Operation::kFence:
          workspace_.registers[self.argument] = {position, static_cast<int64_t>(height_)};
          break;
        case Operation::kCommitAndRewind:
          position = workspace_.registers[self.argument].position;
          [[fallthrough]];
        case Operation::kCommit:
          forget_choices(workspace_.registers[self.argument].count);
          break;
        case Operation::kReject:
          forget_choices(workspace_.registers[self.argument].count);
          is_good = false;
          break;
        case Operation::kStepBack:
          position -= self.argument;
          is_good = position >= 0;
          break;
      }
      if (!is_good) {
        KR_TRY(poll_interrupts(thread_));
        if (!backtrack(next, position)) {
          return false;
        }
      }
    }
  }

  // Goes back to the latest choice that is left. False if there is none.
  KR_ALWAYS_INLINE bool backtrack(const Instruction*& next, int64_t& position) {
    while (height_ > 0) {
      const StackEntry entry = workspace_.stack[--height_];
      position = entry.position;
      switch (entry.kind) {
        case StackEntry::kOldMark:
          workspace_.marks[entry.index] = entry.position;
          workspace_.last_group = entry.extra;
          break;
        case StackEntry::kOldRegister:
          workspace_.registers[entry.index] = {entry.position, entry.extra};
          break;
        case StackEntry::kAlternative:
          next = instructions_ + entry.index;
          return true;
        case StackEntry::kLazyRound:
          next = begin_optional_round(instructions_[entry.index], position);
          return true;
        case StackEntry::kGiveBack:
          next = instructions_ + entry.index + 1;
          if (shrink(next[-1], --position, entry.extra)) {
            return true;
          }
          break;
        case StackEntry::kTakeMore:
          next = instructions_ + entry.index + 1;
          if (members(next[-1]).contains(text_[position]) &&
              grow(next[-1], ++position, entry.extra)) {
            return true;
          }
          break;
      }
    }
    return false;
  }

  // ---- The stack ----

  KR_ALWAYS_INLINE void push(StackEntry::Kind kind, size_t index, int64_t position,
                             int64_t extra = 0) {
    if (height_ == room_) [[unlikely]] {
      make_room();
    }
    workspace_.stack[height_++] = {kind, static_cast<uint32_t>(index), position, extra};
  }

  [[gnu::noinline]] void make_room() {
    room_ = std::max<size_t>(64, 2 * room_);
    workspace_.stack.resize(room_);
  }

  KR_ALWAYS_INLINE void offer(const Instruction* alternative, int64_t position) {
    if (may_start(alternative, position)) {
      push(StackEntry::kAlternative, alternative - instructions_, position);
    }
  }

  // The loops that were entered since are over, so only the old marks still matter.
  void forget_choices(size_t height) {
    StackEntry* stack = workspace_.stack.data();
    const auto is_spent = [](const StackEntry& entry) {
      return entry.kind != StackEntry::kOldMark;
    };
    height_ = std::remove_if(stack + height, stack + height_, is_spent) - stack;
  }

  KR_ALWAYS_INLINE void mark(Word index, int64_t position) {
    push(StackEntry::kOldMark, index, std::exchange(workspace_.marks[index], position),
         workspace_.last_group);
    if (index % 2 == 1) {
      workspace_.last_group = index / 2;
    }
  }

  KR_ALWAYS_INLINE void set_register(Word index, Register value) {
    const Register old = std::exchange(workspace_.registers[index], value);
    push(StackEntry::kOldRegister, index, old.position, old.count);
  }

  // ---- Runs of one class ----

  int64_t limit_of(const Instruction& run, int64_t position) const {
    return run.most == kUnbounded ? end_ : std::min(end_, position + run.most);
  }

  KR_ALWAYS_INLINE bool take_most(const Instruction& run, int64_t& position) {
    const int64_t lowest = position + run.fewest;
    position = members(run).skip(text_ + position, text_ + limit_of(run, position)) - text_;
    return run.operation == Operation::kPossessiveRun ? position >= lowest
                                                      : shrink(run, position, lowest);
  }

  KR_ALWAYS_INLINE bool take_fewest(const Instruction& run, int64_t& position) {
    const int64_t highest = limit_of(run, position);
    const int64_t lowest = position + run.fewest;
    position = members(run).skip(text_ + position, text_ + std::min(lowest, highest)) - text_;
    return position == lowest && grow(run, position, highest);
  }

  // These two move the end of a run to the nearest place from which the rest may match.
  KR_ALWAYS_INLINE bool shrink(const Instruction& run, int64_t& position, int64_t lowest) {
    while (position >= lowest && !may_start(&run + 1, position)) {
      --position;
    }
    if (position > lowest) {
      push(StackEntry::kGiveBack, &run - instructions_, position, lowest);
    }
    return position >= lowest;
  }

  KR_ALWAYS_INLINE bool grow(const Instruction& run, int64_t& position, int64_t highest) {
    for (; !may_start(&run + 1, position); ++position) {
      if (position == highest || !members(run).contains(text_[position])) {
        return false;
      }
    }
    if (position < highest) {
      push(StackEntry::kTakeMore, &run - instructions_, position, highest);
    }
    return true;
  }

  // ---- Loops ----

  // Returns the body or the way out, and leaves the other as a choice.
  const Instruction* decide_round(const Instruction& loop, int64_t position) {
    const Register state = workspace_.registers[loop.argument];
    if (state.count < loop.fewest) {
      set_register(loop.argument, {state.position, state.count + 1});
      return &loop + 1;
    }
    // After a round that matched nothing, another would do the same for ever.
    if (state.position == position || (state.count == loop.most && loop.most != kUnbounded) ||
        !may_start(&loop + 1, position)) {
      return target(loop);
    }
    if (loop.operation == Operation::kLazyLoop) {
      push(StackEntry::kLazyRound, &loop - instructions_, position);
      return target(loop);
    }
    offer(target(loop), position);
    return begin_optional_round(loop, position);
  }

  const Instruction* begin_optional_round(const Instruction& loop, int64_t position) {
    set_register(loop.argument, {position, workspace_.registers[loop.argument].count + 1});
    return &loop + 1;
  }

  // ---- Tests ----

  bool has_group(Word mark) const {
    return workspace_.marks[mark] != kUnset && workspace_.marks[mark + 1] >= workspace_.marks[mark];
  }

  KR_ALWAYS_INLINE bool repeats_group(const Instruction& reference, int64_t& position) const {
    const int64_t start = workspace_.marks[reference.argument];
    const int64_t length = workspace_.marks[reference.argument + 1] - start;
    if (!has_group(reference.argument) || length > end_ - position) {
      return false;
    }
    position += length;
    return std::equal(text_ + position - length, text_ + position, text_ + start,
                      [folding = reference.folding](Word left, Word right) {
                        return left == right || to_lower(folding, left) == to_lower(folding, right);
                      });
  }

  bool is_boundary(Category word, int64_t position) const {
    return (position > 0 && is_in_category(word, text_[position - 1])) !=
           (position < end_ && is_in_category(word, text_[position]));
  }

  bool is_at(Anchor anchor, int64_t position) const {
    switch (anchor) {
      case Anchor::kBeginning:
      case Anchor::kBeginningOfString:
        return position == 0;
      case Anchor::kBeginningOfLine:
        return position == 0 || text_[position - 1] == '\n';
      case Anchor::kEnd:
        return position == end_ || (position == end_ - 1 && text_[position] == '\n');
      case Anchor::kEndOfLine:
        return position == end_ || text_[position] == '\n';
      case Anchor::kEndOfString:
        return position == end_;
      case Anchor::kBoundary:
      case Anchor::kNonBoundary:
        return is_boundary(kWord, position) == (anchor == Anchor::kBoundary);
      case Anchor::kLocaleBoundary:
      case Anchor::kLocaleNonBoundary:
        return is_boundary(kLocaleWord, position) == (anchor == Anchor::kLocaleBoundary);
      default:
        return is_boundary(kUnicodeWord, position) == (anchor == Anchor::kUnicodeBoundary);
    }
  }

  const Instruction* target(const Instruction& jump) const { return instructions_ + jump.target; }
  const CharacterClass& members(const Instruction& instruction) const {
    return program_.classes[instruction.argument];
  }

  Thread& thread_;
  const Program& program_;
  const Instruction* const instructions_;
  Workspace& workspace_;
  const Character* const text_;
  const int64_t end_;
  int64_t forbidden_end_ = kUnset;
  bool must_reach_end_ = false;
  size_t height_ = 0;
  size_t room_ = workspace_.stack.size();
};

}  // namespace

Matcher::Matcher(const Program& program) : program_(program), workspace_(std::move(spare)) {
  workspace_.registers.resize(program.register_count);
}

Matcher::~Matcher() {
  if (workspace_.stack.size() <= kLargestSpareStack) {
    spare = std::move(workspace_);
  }
}

Result<bool> Matcher::find(Thread& thread, KrCharacters text, Span range, Goal goal,
                           bool must_advance) {
  workspace_.marks.assign(2 * (program_.group_count + 1), kUnset);
  workspace_.last_group = kUnset;
  const auto run = [&](const auto* characters) {
    return Machine(thread, program_, workspace_, characters, range.end)
        .find(range.start, goal, must_advance);
  };
  switch (text.width) {
    case 1:
      return run(static_cast<const uint8_t*>(text.data));
    case 2:
      return run(static_cast<const uint16_t*>(text.data));
    default:
      return run(static_cast<const uint32_t*>(text.data));
  }
}

}  // namespace krait::sre

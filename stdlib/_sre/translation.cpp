// Turns the code of `re._compiler` into a Program. Anyone may call `_sre.compile`, so nothing about
// the code is trusted: each construct is read through a Reader that ends where the construct does.
#include <map>

#include "program.h"

namespace krait::sre {
namespace {

class Reader {
 public:
  Reader(Thread& thread, std::span<const Word> words) : thread_(&thread), words_(words) {}
  Reader() = default;

  std::span<const Word> rest() const { return words_; }
  bool is_done() const { return words_.empty(); }

  Status require(bool condition) const {
    return condition ? Ok : raise(*thread_, RuntimeError, "invalid SRE code");
  }

  Result<Word> word() { return KR_TRY(take(1)).words_[0]; }

  Result<Word> word_below(size_t limit) {
    const Word result = KR_TRY(word());
    KR_TRY(require(result < limit));
    return result;
  }

  Result<Reader> take(size_t count) {
    KR_TRY(require(count <= words_.size()));
    const Reader taken(*thread_, words_.first(count));
    words_ = words_.subspan(count);
    return taken;
  }

  // What a skip word spans. It counts itself.
  Result<Reader> block() { return take(size_t{KR_TRY(word())} - 1); }

  Result<Word> last_word() {
    KR_TRY(require(!is_done()));
    const Word last = words_.back();
    words_ = words_.first(words_.size() - 1);
    return last;
  }

  Status drop_last(Word expected) { return require(KR_TRY(last_word()) == expected); }

 private:
  Thread* thread_ = nullptr;
  std::span<const Word> words_;
};

// Splits an operator such as LITERAL_UNI_IGNORE into LITERAL and its folding.
std::pair<Word, Folding> split_folding(Word word) {
  constexpr Word kPlain[] = {code::kGroupRef, code::kIn, code::kLiteral, code::kNotLiteral};
  if (word < code::kFirstIgnoring || word >= code::kRangeUnicodeIgnore) {
    return {word, Folding::kNone};
  }
  const Word index = word - code::kFirstIgnoring;
  return {kPlain[index % 4], static_cast<Folding>(1 + index / 4)};
}

class Translator {
 public:
  Translator(Thread& thread, Program& program) : thread_(thread), program_(program) {}

  Status pattern(Reader code) {
    KR_TRY(code.drop_last(code::kSuccess));
    if (!code.is_done() && code.rest()[0] == code::kInfo) {
      KR_TRY(code.word());
      Reader info = KR_TRY(code.block());
      KR_TRY(info.word());  // the flags announce hints that `analyze` works out for itself
      program_.shortest = KR_TRY(info.word());
    }
    KR_TRY(sequence(code));
    emit({Operation::kAccept});
    return Ok;
  }

 private:
  size_t emit(const Instruction& instruction) {
    program_.instructions.push_back(instruction);
    return program_.instructions.size() - 1;
  }
  size_t emit(Operation operation, Word argument) {
    return emit({.operation = operation, .argument = argument});
  }
  void aim_here(size_t jump) { program_.instructions[jump].target = program_.instructions.size(); }

  Word fence() {
    emit(Operation::kFence, program_.register_count);
    return program_.register_count++;
  }

  Status sequence(Reader code) {
    while (!code.is_done()) {
      KR_TRY(item(code));
    }
    return Ok;
  }

  Status item(Reader& code) {
    KR_TRY(check_stack(thread_, " while compiling a regular expression"));
    const Word word = KR_TRY(code.word());
    const auto [plain, folding] = split_folding(word);
    switch (plain == code::kGroupRef ? plain : word) {
      case code::kFailure:
        emit({Operation::kFail});
        return Ok;
      case code::kLiteral:
        emit(Operation::kLiteral, KR_TRY(code.word()));
        return Ok;
      case code::kAt:
        emit(Operation::kAnchor, KR_TRY(code.word_below(Word(Anchor::kUnicodeNonBoundary) + 1)));
        return Ok;
      case code::kMark:
        emit(Operation::kMark, 2 + KR_TRY(code.word_below(2 * program_.group_count)));
        return Ok;
      case code::kGroupRef:
        emit({Operation::kBackreference, folding, KR_TRY(first_mark(code))});
        return Ok;
      case code::kGroupRefExists:
        return conditional(code);
      case code::kBranch:
        return branch(code);
      case code::kRepeatOne:
        return run(Operation::kGreedyRun, KR_TRY(code.block()));
      case code::kMinRepeatOne:
        return run(Operation::kLazyRun, KR_TRY(code.block()));
      case code::kPossessiveRepeatOne:
        return run(Operation::kPossessiveRun, KR_TRY(code.block()));
      case code::kRepeat:
      case code::kPossessiveRepeat:
        return loop(code, word == code::kPossessiveRepeat);
      case code::kAtomicGroup:
        return atomic_group(KR_TRY(code.block()));
      case code::kAssert:
      case code::kAssertNot:
        return lookaround(KR_TRY(code.block()), word == code::kAssertNot);
      default:
        emit(Operation::kClass, KR_TRY(character_class(word, code)));
        return Ok;
    }
  }

  Result<Word> first_mark(Reader& code) const {
    return 2 + 2 * KR_TRY(code.word_below(program_.group_count));
  }

  // The index of the class for the operator `word` and its operands.
  Result<Word> character_class(Word word, Reader& code) {
    const auto [plain, folding] = split_folding(word);
    std::vector<Word> members;
    if (plain == code::kIn) {
      Reader set = KR_TRY(code.block());
      KR_TRY(set.drop_last(code::kFailure));
      members.assign(set.rest().begin(), set.rest().end());
    } else if (plain == code::kLiteral || plain == code::kNotLiteral) {
      members = {code::kLiteral, KR_TRY(code.word())};
    } else if (plain == code::kCategory) {
      members = {code::kCategory, KR_TRY(code.word())};
    } else if (plain == code::kAny) {
      members = {code::kLiteral, '\n'};
    } else {
      KR_TRY(code.require(plain == code::kAnyAll));
    }
    const auto [known, is_new] = classes_.try_emplace({word, members}, program_.classes.size());
    if (is_new) {
      const bool is_inverted =
          plain == code::kNotLiteral || plain == code::kAny || plain == code::kAnyAll;
      std::optional<CharacterClass> made = CharacterClass::make(members, folding, is_inverted);
      KR_TRY(code.require(made.has_value()));
      program_.classes.push_back(std::move(*made));
    }
    return known->second;
  }

  // GROUPREF_EXISTS group skip yes... [JUMP skip no...]
  Status conditional(Reader& code) {
    const size_t test = emit(Operation::kJumpUnlessGroup, KR_TRY(first_mark(code)));
    Reader yes = KR_TRY(code.take(size_t{KR_TRY(code.word())} - 2));
    while (!yes.is_done() && yes.rest()[0] != code::kJump) {
      KR_TRY(item(yes));
    }
    if (yes.is_done()) {
      aim_here(test);
      return Ok;
    }
    KR_TRY(yes.require(yes.rest().size() == 2));
    const size_t jump = emit({Operation::kJump});
    aim_here(test);
    KR_TRY(sequence(KR_TRY(code.take(size_t{yes.rest()[1]} - 1))));
    aim_here(jump);
    return Ok;
  }

  // BRANCH (skip alternative... JUMP skip)* FAILURE
  Status branch(Reader& code) {
    const auto is_last = [&] { return !code.is_done() && code.rest()[0] == code::kFailure; };
    std::vector<size_t> exits;
    if (is_last()) {
      emit({Operation::kFail});
    }
    while (!is_last()) {
      Reader alternative = KR_TRY(code.block());
      KR_TRY(alternative.last_word());
      KR_TRY(alternative.drop_last(code::kJump));
      if (is_last()) {
        KR_TRY(sequence(alternative));
      } else {
        const size_t split = emit({Operation::kSplit});
        KR_TRY(sequence(alternative));
        exits.push_back(emit({Operation::kJump}));
        aim_here(split);
      }
    }
    for (const size_t exit : exits) {
      aim_here(exit);
    }
    KR_TRY(code.word());
    return Ok;
  }

  static Result<Instruction> counted(Operation operation, Reader& code) {
    Instruction result{operation};
    result.fewest = KR_TRY(code.word());
    result.most = KR_TRY(code.word());
    KR_TRY(code.require(result.fewest <= result.most));
    return result;
  }

  // fewest most item SUCCESS
  Status run(Operation operation, Reader code) {
    KR_TRY(code.drop_last(code::kSuccess));
    Instruction instruction = KR_TRY(counted(operation, code));
    const Word word = KR_TRY(code.word());
    if (word == code::kFailure) {  // an empty set
      if (instruction.fewest > 0) {
        emit({Operation::kFail});
      }
    } else {
      instruction.argument = KR_TRY(character_class(word, code));
      emit(instruction);
    }
    return code.require(code.is_done());
  }

  // skip fewest most body... (MAX_UNTIL | MIN_UNTIL | SUCCESS)
  //
  // A possessive loop is a greedy one that is atomic as a whole and in each round.
  Status loop(Reader& code, bool is_possessive) {
    Reader body = KR_TRY(code.block());
    const Word until = KR_TRY(code.word());
    KR_TRY(code.require(is_possessive ? until == code::kSuccess
                                      : until == code::kMaxUntil || until == code::kMinUntil));
    Instruction test = KR_TRY(
        counted(until == code::kMinUntil ? Operation::kLazyLoop : Operation::kGreedyLoop, body));
    const Word whole = is_possessive ? fence() : 0;
    test.argument = program_.register_count++;
    emit(Operation::kEnterLoop, test.argument);
    const Word top = emit(test);
    KR_TRY(is_possessive ? atomically(body) : sequence(body));
    emit({.operation = Operation::kJump, .target = top});
    aim_here(top);
    if (is_possessive) {
      emit(Operation::kCommit, whole);
    }
    return Ok;
  }

  Status atomically(Reader body) {
    const Word start = fence();
    KR_TRY(sequence(body));
    emit(Operation::kCommit, start);
    return Ok;
  }

  Status atomic_group(Reader code) {
    KR_TRY(code.drop_last(code::kSuccess));
    return atomically(code);
  }

  // distance body... SUCCESS
  Status lookaround(Reader code, bool is_negative) {
    KR_TRY(code.drop_last(code::kSuccess));
    const Word start = fence();
    const size_t split = is_negative ? emit({Operation::kSplit}) : 0;
    if (const Word distance = KR_TRY(code.word())) {
      emit(Operation::kStepBack, distance);
    }
    KR_TRY(sequence(code));
    emit(is_negative ? Operation::kReject : Operation::kCommitAndRewind, start);
    if (is_negative) {
      aim_here(split);
    }
    return Ok;
  }

  Thread& thread_;
  Program& program_;
  std::map<std::pair<Word, std::vector<Word>>, Word> classes_;
};

}  // namespace

Result<Program> translate(Thread& thread, std::span<const Word> code, size_t group_count) {
  Program program;
  program.group_count = group_count;
  const Reader reader(thread, code);
  KR_TRY(reader.require(group_count <= kMostGroups));
  KR_TRY(Translator(thread, program).pattern(reader));
  analyze(program);
  return program;
}

}  // namespace krait::sre

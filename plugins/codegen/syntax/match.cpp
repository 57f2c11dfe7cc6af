// The `match` statement, and the patterns that capture and choose.
#include "syntax/match_state.h"
#include "syntax/nodes.h"

namespace krait::codegen {

// Moves the top of the stack down to `depth`, and keeps the others in order.
void Generator::sink_top(KrSpan at, size_t depth) {
  for (; depth > 1; --depth) {
    emit_count(at, KR_SWAP, depth);
  }
}

void Generator::fail_match(KrSpan at, Opcode jump, MatchState& state) {
  size_t pop_count = state.values_in_use + state.captures.size();
  while (state.failure_exits.size() <= pop_count) {
    state.failure_exits.push_back(new_label());
  }
  emit(at, jump, state.failure_exits[pop_count]);
}

// Each exit pops one value and runs into the next.
void Generator::place_failure_exits(KrSpan at, MatchState& state) {
  for (size_t pop_count = state.failure_exits.size(); pop_count-- > 0;) {
    place(state.failure_exits[pop_count]);
    if (pop_count > 0) {
      emit(at, KR_POP_TOP);
    }
  }
}

void Generator::add_capture(KrSpan at, Name name, MatchState& state) const {
  if (std::find(state.captures.begin(), state.captures.end(), name) != state.captures.end()) {
    host_.syntax_error(at, {"multiple assignments to name '", name, "' in pattern"});
  }
  state.captures.push_back(name);
}

void Generator::capture(KrSpan at, KrText name, MatchState& state) {
  if (name.data == nullptr) {
    return emit(at, KR_POP_TOP);
  }
  add_capture(at, view(name), state);
  sink_top(at, state.values_in_use + state.captures.size());
}

void Generator::compile_match(Stmt statement) {
  auto cases = each(statement->match.cases);
  const KrAstMatchCase* fallback = nullptr;
  if (cases.size() > 1 && is_wildcard(cases.back()->pattern)) {
    fallback = cases.back();
    cases = cases.first(cases.size() - 1);
  }
  Label end = new_label();
  compile(statement->match.subject);

  for (const KrAstMatchCase* option : cases) {
    KrSpan at = option->pattern->span;
    bool keeps_subject = option != cases.back();
    if (keeps_subject) {
      emit(at, KR_COPY, 1);
    }
    MatchState state;
    state.may_be_irrefutable = option->guard != nullptr || (!keeps_subject && fallback == nullptr);
    compile_pattern(option->pattern, state);
    for (Name name : state.captures) {
      store_name(at, name);
    }
    if (option->guard != nullptr) {
      if (state.failure_exits.empty()) {
        state.failure_exits.push_back(new_label());
      }
      jump_if(option->guard, false, state.failure_exits.front());
    }
    if (keeps_subject) {
      emit(kNextSpan, KR_POP_TOP);
    }
    compile(option->body);
    emit(kNoSpan, kJump, end);
    place_failure_exits(at, state);
  }

  if (fallback != nullptr) {
    emit(fallback->pattern->span, KR_NOP);
    if (fallback->guard != nullptr) {
      jump_if(fallback->guard, false, end);
    }
    compile(fallback->body);
  }
  place(end);
}

void Generator::compile_pattern(Pattern pattern, MatchState& state) {
  host_.check_stack();
  switch (pattern->kind) {
    case KR_AST_MATCH_VALUE:
      return match_value(pattern, state);
    case KR_AST_MATCH_SINGLETON:
      load(pattern->span, pattern->match_singleton.value);
      emit_comparison(pattern->span, KR_AST_IS);
      return fail_match(pattern->span, KR_POP_JUMP_IF_FALSE, state);
    case KR_AST_MATCH_SEQUENCE:
      return match_sequence(pattern, state);
    case KR_AST_MATCH_MAPPING:
      return match_mapping(pattern, state);
    case KR_AST_MATCH_CLASS:
      return match_class(pattern, state);
    case KR_AST_MATCH_STAR:
      return capture(pattern->span, pattern->match_star.name, state);
    case KR_AST_MATCH_AS:
      return match_as(pattern, state);
    case KR_AST_MATCH_OR:
      return match_alternatives(pattern, state);
  }
}

void Generator::compile_subpattern(Pattern pattern, MatchState& state) {
  bool outer = std::exchange(state.may_be_irrefutable, true);
  compile_pattern(pattern, state);
  state.may_be_irrefutable = outer;
}

void Generator::match_as(Pattern pattern, MatchState& state) {
  const KrAstMatchAs& match = pattern->match_as;
  KrSpan at = pattern->span;
  if (match.pattern != nullptr) {
    emit(at, KR_COPY, 1);
    ++state.values_in_use;
    compile_pattern(match.pattern, state);
    --state.values_in_use;
  } else if (!state.may_be_irrefutable) {
    std::string what =
        is_wildcard(pattern) ? "wildcard" : join({"name capture '", view(match.name), "'"});
    host_.syntax_error(at, {what, " makes remaining patterns unreachable"});
  }
  capture(at, match.name, state);
}

// Reorders the values that an alternative has captured as the first alternative has them.
void Generator::align_captures(KrSpan at, std::vector<Name>& captures,
                               const std::vector<Name>& wanted) {
  for (auto position = std::ssize(wanted); position-- > 0;) {
    auto sunk =
        std::find(captures.begin(), captures.end(), wanted[position]) - captures.begin() + 1;
    if (sunk != position + 1) {
      std::rotate(captures.begin(), captures.begin() + sunk, captures.begin() + position + 1);
      for (; sunk > 0; --sunk) {
        sink_top(at, position + 1);
      }
    }
  }
}

void Generator::match_alternatives(Pattern pattern, MatchState& state) {
  auto alternatives = each(pattern->match_or.patterns);
  KrSpan at = pattern->span;
  Label matched = new_label();
  std::vector<Name> names;
  for (Pattern alternative : alternatives) {
    MatchState inner;
    inner.may_be_irrefutable = state.may_be_irrefutable && alternative == alternatives.back();
    emit(alternative->span, KR_COPY, 1);
    compile_pattern(alternative, inner);
    if (alternative == alternatives.front()) {
      names = inner.captures;
    }
    if (!std::is_permutation(names.begin(), names.end(), inner.captures.begin(),
                             inner.captures.end())) {
      host_.syntax_error(at, {"alternative patterns bind different names"});
    }
    align_captures(alternative->span, inner.captures, names);
    emit(alternative->span, kJump, matched);
    place_failure_exits(alternative->span, inner);
  }
  emit(at, KR_POP_TOP);
  fail_match(at, kJump, state);

  // The new captures go below the subject, the values in use and the earlier captures.
  place(matched);
  size_t depth = names.size() + 1 + state.values_in_use + state.captures.size();
  for (Name name : names) {
    sink_top(at, depth);
    add_capture(at, name, state);
  }
  emit(at, KR_POP_TOP);
}

}  // namespace krait::codegen

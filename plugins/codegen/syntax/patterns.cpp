// The patterns that test a value or take it apart.
#include "syntax/match_state.h"
#include "syntax/nodes.h"

namespace krait::codegen {
namespace {

bool is_star(Pattern pattern) {
  return pattern->kind == KR_AST_MATCH_STAR;
}

bool is_star_wildcard(Pattern pattern) {
  return is_star(pattern) && pattern->match_star.name.data == nullptr;
}

// The keys of a mapping pattern. They differ by `==`, so 1 is the same as 1.0 and True.
class LiteralSet {
 public:
  explicit LiteralSet(Host host) : host_(host) {}

  // False if an equal one is there already.
  bool add(KrConstant literal) {
    size_t number = group_keys_.add(group_key(literal));
    std::vector<KrConstant>& group =
        number == groups_.size() ? groups_.emplace_back() : groups_[number];
    for (KrConstant earlier : group) {
      if (host_.ask<&KrCompileHost::equal>(earlier, literal)) {
        return false;
      }
    }
    group.push_back(literal);
    return true;
  }

 private:
  // The same for equal literals, and seldom for others. Adding 0j brings numbers to one type.
  KrConstant group_key(KrConstant literal) const {
    KrConstantKind kind = host_.kind_of(literal);
    if (kind != KR_CONSTANT_STR && kind != KR_CONSTANT_BYTES) {
      KrConstant zero = host_.require<&KrCompileHost::make_imaginary>(0.0);
      literal = host_.ask<&KrCompileHost::fold_binary>(KR_ADD, literal, zero);
    }
    return literal == 0 ? 0 : host_.require<&KrCompileHost::canonical>(literal);
  }

  Host host_;
  Index<KrConstant> group_keys_;
  std::vector<std::vector<KrConstant>> groups_;  // numbered as their keys
};

}  // namespace

// The value of a literal, which may be signed or complex, or zero for any other expression.
KrConstant Generator::pattern_literal(Expr expression) const {
  host_.check_stack();
  if (expression->kind == KR_AST_CONSTANT) {
    return expression->constant.value;
  }
  if (expression->kind == KR_AST_UNARY_OP && expression->unary_op.op == KR_AST_USUB) {
    KrConstant operand = pattern_literal(expression->unary_op.operand);
    return operand == 0 ? 0 : host_.ask<&KrCompileHost::fold_unary>(KR_NEGATIVE, operand);
  }
  if (expression->kind != KR_AST_BIN_OP) {
    return 0;
  }
  KrConstant left = pattern_literal(expression->bin_op.left);
  KrConstant right = pattern_literal(expression->bin_op.right);
  int operation = binary_operator(expression->bin_op.op);
  return left == 0 || right == 0 ? 0
                                 : host_.ask<&KrCompileHost::fold_binary>(operation, left, right);
}

void Generator::match_value(Pattern pattern, MatchState& state) {
  Expr value = pattern->match_value.value;
  KrSpan at = pattern->span;
  if (KrConstant literal = pattern_literal(value)) {
    load(value->span, literal);
  } else if (value->kind == KR_AST_ATTRIBUTE) {
    compile(value);
  } else {
    host_.syntax_error(at, {"patterns may only match literals and attribute lookups"});
  }
  emit_comparison(at, KR_AST_EQ);
  emit(at, KR_TO_BOOL);
  fail_match(at, KR_POP_JUMP_IF_FALSE, state);
}

void Generator::require_length(KrSpan at, KrAstCompareOperator comparison, size_t length,
                               MatchState& state) {
  emit(at, KR_GET_LEN);
  load_int(at, static_cast<int64_t>(length));
  emit_comparison(at, comparison);
  fail_match(at, KR_POP_JUMP_IF_FALSE, state);
}

void Generator::require_not_none(KrSpan at, MatchState& state) {
  emit(at, KR_COPY, 1);
  load_none(at);
  emit_comparison(at, KR_AST_IS_NOT);
  fail_match(at, KR_POP_JUMP_IF_FALSE, state);
}

void Generator::match_sequence(Pattern pattern, MatchState& state) {
  auto items = each(pattern->match_sequence.patterns);
  KrSpan at = pattern->span;
  if (std::count_if(items.begin(), items.end(), is_star) > 1) {
    host_.syntax_error(at, {"multiple starred names in sequence pattern"});
  }
  size_t star = std::find_if(items.begin(), items.end(), is_star) - items.begin();
  bool has_star = star != items.size();

  ++state.values_in_use;
  emit(at, KR_MATCH_SEQUENCE);
  fail_match(at, KR_POP_JUMP_IF_FALSE, state);
  if (!has_star) {
    require_length(at, KR_AST_EQ, items.size(), state);
  } else if (items.size() > 1) {
    require_length(at, KR_AST_GTE, items.size() - 1, state);
  }
  --state.values_in_use;

  auto is_ignored = [](Pattern item) { return is_wildcard(item) || is_star_wildcard(item); };
  if (std::all_of(items.begin(), items.end(), is_ignored)) {
    return emit(at, KR_POP_TOP);
  }
  if (has_star && is_star_wildcard(items[star])) {
    return match_items_by_index(pattern, star, state);
  }
  unpack(at, items.size(), star, "sequence pattern");
  state.values_in_use += items.size();
  for (Pattern item : items) {
    --state.values_in_use;
    compile_subpattern(item, state);
  }
}

// With `*_` the middle of the sequence is never read.
void Generator::match_items_by_index(Pattern pattern, size_t star, MatchState& state) {
  auto items = each(pattern->match_sequence.patterns);
  KrSpan at = pattern->span;
  ++state.values_in_use;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i == star || is_wildcard(items[i])) {
      continue;
    }
    emit(at, KR_COPY, 1);
    if (i < star) {
      load_int(at, static_cast<int64_t>(i));
    } else {
      // A sequence need not support negative indices.
      emit(at, KR_GET_LEN);
      load_int(at, static_cast<int64_t>(items.size() - i));
      emit(at, KR_BINARY_OP, KR_SUBTRACT);
    }
    emit(at, KR_BINARY_OP, KR_SUBSCRIPT);
    compile_subpattern(items[i], state);
  }
  --state.values_in_use;
  emit(at, KR_POP_TOP);
}

void Generator::load_mapping_keys(Pattern pattern) {
  KrSpan at = pattern->span;
  LiteralSet literals(host_);
  for (Expr key : each(pattern->match_mapping.keys)) {
    if (key->kind == KR_AST_ATTRIBUTE) {
      compile(key);
      continue;
    }
    KrConstant literal = pattern_literal(key);
    if (literal == 0) {
      host_.syntax_error(at,
                         {"mapping pattern keys may only match literals and attribute lookups"});
    }
    if (!literals.add(literal)) {
      host_.syntax_error(at, {"mapping pattern checks duplicate key (", host_.repr(literal), ")"});
    }
    load(key->span, literal);
  }
  emit_count(at, KR_BUILD_TUPLE, pattern->match_mapping.keys.count);
}

void Generator::match_mapping(Pattern pattern, MatchState& state) {
  const KrAstMatchMapping& mapping = pattern->match_mapping;
  KrSpan at = pattern->span;
  size_t count = mapping.keys.count;
  ++state.values_in_use;
  emit(at, KR_MATCH_MAPPING);
  fail_match(at, KR_POP_JUMP_IF_FALSE, state);
  if (count == 0 && mapping.rest.data == nullptr) {
    --state.values_in_use;
    return emit(at, KR_POP_TOP);
  }
  if (count != 0) {
    require_length(at, KR_AST_GTE, count, state);
  }

  // The stack gains the tuple of keys, and a tuple of their values or None.
  load_mapping_keys(pattern);
  emit(at, KR_MATCH_KEYS);
  state.values_in_use += 2;
  require_not_none(at, state);
  emit_count(at, KR_UNPACK_SEQUENCE, count);
  state.values_in_use += count - 1;
  for (Pattern value : each(mapping.patterns)) {
    --state.values_in_use;
    compile_subpattern(value, state);
  }
  state.values_in_use -= 2;
  if (mapping.rest.data == nullptr) {
    emit(at, KR_POP_TOP);
    return emit(at, KR_POP_TOP);
  }

  // `**rest` is a copy of the subject, from which each key is deleted.
  emit(at, KR_BUILD_MAP, 0);
  emit(at, KR_SWAP, 3);
  emit(at, KR_DICT_UPDATE, 2);
  emit_count(at, KR_UNPACK_SEQUENCE, count);
  for (; count > 0; --count) {
    emit_count(at, KR_COPY, count + 1);
    emit(at, KR_SWAP, 2);
    emit(at, KR_DELETE_SUBSCR);
  }
  capture(at, mapping.rest, state);
}

void Generator::match_class(Pattern pattern, MatchState& state) {
  const KrAstMatchClass& match = pattern->match_class;
  KrSpan at = pattern->span;
  NameIndex attributes;
  for (KrText name : each(match.kwd_attrs)) {
    int number = attributes.size();
    if (attributes.add(view(name)) != number) {
      host_.syntax_error(match.kwd_patterns.items[number]->span,
                         {"attribute name repeated in class pattern: ", view(name)});
    }
  }
  compile(match.cls);
  load_names(at, attributes.keys());
  emit_count(at, KR_MATCH_CLASS, match.patterns.count);
  ++state.values_in_use;
  require_not_none(at, state);

  size_t count = match.patterns.count + match.kwd_patterns.count;
  emit_count(at, KR_UNPACK_SEQUENCE, count);
  state.values_in_use += count - 1;
  for (const KrAstPatternList& list : {match.patterns, match.kwd_patterns}) {
    for (Pattern value : each(list)) {
      --state.values_in_use;
      is_wildcard(value) ? emit(at, KR_POP_TOP) : compile_subpattern(value, state);
    }
  }
}

}  // namespace krait::codegen

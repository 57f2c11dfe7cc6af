// Comparisons and Boolean operators. As the test of a branch they become jumps, and make no value.
#include "generator.h"

namespace krait::codegen {
namespace {

// The low bits of COMPARE_OP's argument: the orderings for which the answer is true.
enum Ordering { kUnordered = 1, kLess = 2, kGreater = 4, kEqual = 8 };

Opcode branch_on(bool wanted) {
  return wanted ? KR_POP_JUMP_IF_TRUE : KR_POP_JUMP_IF_FALSE;
}

}  // namespace

void Generator::emit_comparison(KrSpan at, KrAstCompareOperator comparison) {
  auto compare = [&](KrComparison kind, int orderings) {
    emit(at, KR_COMPARE_OP, kind << 5 | orderings);
  };
  switch (comparison) {
    case KR_AST_EQ:
      return compare(KR_EQUAL, kEqual);
    case KR_AST_NOT_EQ:
      return compare(KR_NOT_EQUAL, kUnordered | kLess | kGreater);
    case KR_AST_LT:
      return compare(KR_LESS, kLess);
    case KR_AST_LTE:
      return compare(KR_LESS_EQUAL, kLess | kEqual);
    case KR_AST_GT:
      return compare(KR_GREATER, kGreater);
    case KR_AST_GTE:
      return compare(KR_GREATER_EQUAL, kGreater | kEqual);
    case KR_AST_IS:
    case KR_AST_IS_NOT:
      return emit(at, KR_IS_OP, comparison == KR_AST_IS_NOT);
    case KR_AST_IN:
    case KR_AST_NOT_IN:
      return emit(at, KR_CONTAINS_OP, comparison == KR_AST_NOT_IN);
  }
}

// Pushes the result of the last link of `a < b < c`. An earlier one that is false goes to `failed`,
// with its right operand on the stack, and above that its result if `keeps_result`.
void Generator::compile_links(Expr expression, Label failed, bool keeps_result) {
  const KrAstCompare& chain = expression->compare;
  KrSpan at = expression->span;
  if (chain.ops.count == 0 || chain.ops.count != chain.comparators.count) {
    host_.fail(KR_INVALID_TREE, "Compare has a different number of comparators and operands", at);
  }
  check_identity_test(expression);
  compile(chain.left);
  size_t last = chain.ops.count - 1;
  for (size_t i = 0; i < last; ++i) {
    compile(chain.comparators.items[i]);
    emit(at, KR_SWAP, 2);
    emit(at, KR_COPY, 2);
    emit_comparison(at, chain.ops.items[i]);
    if (keeps_result) {
      emit(at, KR_COPY, 1);
    }
    emit(at, KR_TO_BOOL);
    emit(at, KR_POP_JUMP_IF_FALSE, failed);
    if (keeps_result) {
      emit(at, KR_POP_TOP);
    }
  }
  compile(chain.comparators.items[last]);
  emit_comparison(at, chain.ops.items[last]);
}

void Generator::compile_comparison(Expr expression) {
  Label failed = new_label();
  compile_links(expression, failed, true);
  if (expression->compare.ops.count > 1) {
    Label end = new_label();
    emit(kNoSpan, kJumpNoInterrupt, end);
    place(failed);
    emit(expression->span, KR_SWAP, 2);
    emit(expression->span, KR_POP_TOP);
    place(end);
  }
}

void Generator::compile_boolean(Expr expression) {
  Exprs values = each(expression->bool_op.values);
  Label end = new_label();
  for (Expr value : values.first(values.size() - 1)) {
    compile(value);
    emit(expression->span, expression->bool_op.op == KR_AST_AND ? kJumpIfFalse : kJumpIfTrue, end);
    emit(expression->span, KR_POP_TOP);
  }
  compile(values.back());
  place(end);
}

void Generator::compile_conditional(Expr expression) {
  Label otherwise = new_label();
  Label end = new_label();
  jump_if(expression->if_exp.test, false, otherwise);
  compile(expression->if_exp.body);
  emit(kNoSpan, kJumpNoInterrupt, end);
  place(otherwise);
  compile(expression->if_exp.orelse);
  place(end);
}

// Jumps if the truth of `test` is `wanted`, and otherwise goes on.
void Generator::jump_if(Expr test, bool wanted, Label target) {
  host_.check_stack();
  if (test->kind == KR_AST_UNARY_OP && test->unary_op.op == KR_AST_NOT) {
    jump_if(test->unary_op.operand, !wanted, target);
  } else if (test->kind == KR_AST_BOOL_OP) {
    Exprs values = each(test->bool_op.values);
    bool decisive = test->bool_op.op == KR_AST_OR;
    Label end = new_label();
    for (Expr value : values.first(values.size() - 1)) {
      jump_if(value, decisive, decisive == wanted ? target : end);
    }
    jump_if(values.back(), wanted, target);
    place(end);
  } else if (test->kind == KR_AST_IF_EXP) {
    Label otherwise = new_label();
    Label end = new_label();
    jump_if(test->if_exp.test, false, otherwise);
    jump_if(test->if_exp.body, wanted, target);
    emit(kNoSpan, kJumpNoInterrupt, end);
    place(otherwise);
    jump_if(test->if_exp.orelse, wanted, target);
    place(end);
  } else if (test->kind == KR_AST_COMPARE && test->compare.ops.count > 1) {
    jump_if_chain(test, wanted, target);
  } else {
    compile(test);
    emit(test->span, KR_TO_BOOL);
    emit(test->span, branch_on(wanted), target);
  }
}

void Generator::jump_if_chain(Expr test, bool wanted, Label target) {
  Label failed = new_label();
  Label end = new_label();
  compile_links(test, failed, false);
  emit(test->span, KR_TO_BOOL);
  emit(test->span, branch_on(wanted), target);
  emit(kNoSpan, kJumpNoInterrupt, end);
  place(failed);
  emit(test->span, KR_POP_TOP);
  if (!wanted) {
    emit(kNoSpan, kJump, target);
  }
  place(end);
}

}  // namespace krait::codegen

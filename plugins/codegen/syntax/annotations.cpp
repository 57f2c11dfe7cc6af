// Annotations are not evaluated where they stand: they go into an `__annotate__` function.
#include <algorithm>

#include "generator.h"
#include "syntax/unparser.h"

namespace krait::codegen {
namespace {

// `annotationlib` implements the formats above this one by running the function in disguise.
constexpr int kLastNativeFormat = 2;

constexpr Name kConditions = "__conditional_annotations__";

}  // namespace

void Generator::enter_lazy_scope(const KrScope& scope, Name name, KrSpan at) {
  enter(scope, name, at.line);
  code().argument_count = 1;
  code().positional_only_count = 1;
  Label supported = new_label();
  emit(at, KR_LOAD_FAST, 0);
  load_int(at, kLastNativeFormat);
  emit_comparison(at, KR_AST_GT);
  emit(at, KR_POP_JUMP_IF_FALSE, supported);
  emit(at, KR_LOAD_COMMON_CONSTANT, kNotImplementedError);
  emit(at, KR_RAISE_VARARGS, 1);
  place(supported);
}

void Generator::compile_annotation(KrSpan at, Expr annotation) {
  if (future_.has_string_annotations()) {
    load_str(annotation->span, unparse(host_, annotation));
  } else {
    compile_maybe_starred(at, annotation);
  }
}

// `*Ts` stands for the one item that it unpacks to.
void Generator::compile_maybe_starred(KrSpan at, Expr value) {
  if (value->kind == KR_AST_STARRED) {
    compile(value->starred.value);
    emit(at, KR_UNPACK_SEQUENCE, 1);
  } else {
    compile(value);
  }
}

// Returns the FunctionPart bit of what it has pushed, if anything.
int Generator::compile_signature_annotations(Stmt statement) {
  const KrAstArguments& arguments = *statement->function_def.args;
  const KrScope& scope = scope_of(KR_SCOPE_ANNOTATIONS, &arguments);
  if ((scope.traits & KR_SCOPE_HAS_ANNOTATIONS) == 0) {
    return 0;
  }
  KrSpan at = statement->span;
  enter_lazy_scope(scope, "__annotate__", at);
  int count = 0;
  auto add = [&](Name name, Expr annotation) {
    if (annotation != nullptr) {
      load_str(at, unit_->mangled(name));
      compile_annotation(at, annotation);
      ++count;
    }
  };
  auto add_all = [&](std::span<KrAstArg* const> parameters) {
    for (const KrAstArg* parameter : parameters) {
      if (parameter != nullptr) {
        add(view(parameter->arg), parameter->annotation);
      }
    }
  };
  add_all(each(arguments.args));
  add_all(each(arguments.posonlyargs));
  add_all({&arguments.vararg, 1});
  add_all(each(arguments.kwonlyargs));
  add_all({&arguments.kwarg, 1});
  add("return", statement->function_def.returns);
  emit(at, KR_BUILD_MAP, count);
  finish_lazy_scope(at);
  return kAnnotate;
}

void Generator::finish_lazy_scope(KrSpan at, int parts) {
  emit(at, KR_RETURN_VALUE);
  make_function(at, leave(), parts);
}

void Generator::compile_annotated_assignment(Stmt statement) {
  const KrAstAnnAssign& assignment = statement->ann_assign;
  KrSpan at = statement->span;
  if (assignment.value != nullptr) {
    compile(assignment.value);
    compile(assignment.target);
  } else if (assignment.target->kind == KR_AST_ATTRIBUTE) {
    evaluate_and_discard(assignment.target->attribute.value);
  } else if (assignment.target->kind == KR_AST_SUBSCRIPT) {
    evaluate_and_discard(assignment.target->subscript.value);
    evaluate_index_and_discard(assignment.target->subscript.slice);
  }
  if (assignment.target->kind != KR_AST_NAME || assignment.simple == 0 ||
      unit_->is_function_like()) {
    return;
  }

  if (future_.has_string_annotations()) {
    compile_annotation(at, assignment.annotation);
    emit(at, KR_LOAD_NAME, name_number("__annotations__"));
    load_str(at, unit_->mangled(view(assignment.target->name.id)));
    return emit(at, KR_STORE_SUBSCR);
  }
  int condition = -1;
  if (unit_->is_module() || unit_->conditional_depth > 0) {
    condition = unit_->conditional_annotation_count++;
    if (unit_->is_class()) {
      emit_own_cell(at, KR_LOAD_DEREF, kConditions);
    } else {
      emit(at, KR_LOAD_NAME, name_number(kConditions));
    }
    load_int(at, condition);
    emit(at, KR_SET_ADD, 1);
    emit(at, KR_POP_TOP);
  }
  unit_->annotations.push_back({statement, condition});
}

void Generator::evaluate_and_discard(Expr expression) {
  if (expression != nullptr) {
    compile(expression);
    emit(expression->span, KR_POP_TOP);
  }
}

void Generator::evaluate_index_and_discard(Expr index) {
  host_.check_stack();
  if (index->kind == KR_AST_SLICE) {
    evaluate_and_discard(index->slice.lower);
    evaluate_and_discard(index->slice.upper);
    evaluate_and_discard(index->slice.step);
  } else if (index->kind == KR_AST_TUPLE) {
    for (Expr item : each(index->tuple.elts)) {
      evaluate_index_and_discard(item);
    }
  } else {
    evaluate_and_discard(index);
  }
}

void Generator::compile_deferred_annotations(KrSpan at) {
  Unit& owner = *unit_;
  if (owner.annotations.empty()) {
    return;
  }
  auto start = std::ssize(owner.code.instructions);
  enter_lazy_scope(scope_of(KR_SCOPE_ANNOTATIONS, owner.scope.node), "__annotate__", at);
  emit(at, KR_BUILD_MAP, 0);
  for (auto [statement, condition] : owner.annotations) {
    KrSpan span = statement->span;
    Label skipped = new_label();
    if (condition >= 0) {
      load_int(span, condition);
      if (owner.is_class()) {
        code().free.add(kConditions);  // the source does not mention it, so it is no symbol
        emit(span, KR_LOAD_DEREF, unit_->cell_number(kConditions, true));
      } else {
        emit(span, KR_LOAD_GLOBAL, name_number(kConditions) << 1);
      }
      emit_comparison(span, KR_AST_IN);
      emit(span, KR_POP_JUMP_IF_FALSE, skipped);
    }
    compile(statement->ann_assign.annotation);
    emit(span, KR_COPY, 2);
    load_str(span, unit_->mangled(view(statement->ann_assign.target->name.id)));
    emit(at, KR_STORE_SUBSCR);
    place(skipped);
  }
  finish_lazy_scope(at);
  store_name(at, owner.is_class() ? "__annotate_func__" : "__annotate__");

  // A module has its function from the start, just after RESUME, so it works while half run.
  if (owner.is_module()) {
    auto& instructions = owner.code.instructions;
    std::rotate(instructions.begin() + 1, instructions.begin() + start, instructions.end());
  }
}

}  // namespace krait::codegen

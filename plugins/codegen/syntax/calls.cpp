// Calls. Under the arguments are the callable and a receiver, which is null unless it is a method.
#include "syntax/nodes.h"

namespace krait::codegen {
namespace {

// An inlined consumer emits the first iterable of its generator twice, so each that is nested in
// such an iterable doubles the code again. Past this depth, they are ordinary calls.
constexpr int kDeepestInlinedConsumer = 3;

bool is_double_starred(const KrAstKeyword* keyword) {
  return keyword->arg.data == nullptr;
}

bool has_unpacking(Exprs arguments, Keywords keywords) {
  return has_starred(arguments) || std::any_of(keywords.begin(), keywords.end(), is_double_starred);
}

std::optional<CommonConstant> generator_consumer(Expr callee) {
  if (is_name(callee, "all")) {
    return kAllFunction;
  }
  if (is_name(callee, "any")) {
    return kAnyFunction;
  }
  return is_name(callee, "tuple") ? std::optional(kTupleType) : std::nullopt;
}

}  // namespace

void Generator::check_keywords(Keywords keywords) const {
  if (keywords.size() < 2) {
    return;
  }
  NameIndex seen;
  for (const KrAstKeyword* keyword : keywords) {
    int count = seen.size();
    if (!is_double_starred(keyword) && seen.add(view(keyword->arg)) < count) {
      host_.syntax_error(keyword->span, {"keyword argument repeated: ", view(keyword->arg)});
    }
  }
}

void Generator::compile_call(Expr expression) {
  const KrAstCall& call = expression->call;
  check_keywords(each(call.keywords));
  if (compile_method_call(expression)) {
    return;
  }
  Label end = new_label();
  check_callee(call.func);
  compile(call.func);
  bool is_inlined = inline_generator_consumer(expression, end);
  emit(call.func->span, KR_PUSH_NULL);
  compile_arguments(expression->span, 0, each(call.args), each(call.keywords));
  place(end);
  unit_->consumer_depth -= is_inlined ? 1 : 0;
}

// `a.b(...)` makes no bound method. What a module imports is likely a module, which has none.
bool Generator::compile_method_call(Expr expression) {
  Expr method = expression->call.func;
  Exprs arguments = each(expression->call.args);
  Keywords keywords = each(expression->call.keywords);
  if (method->kind != KR_AST_ATTRIBUTE || has_unpacking(arguments, keywords) ||
      arguments.size() + keywords.size() + (keywords.empty() ? 0 : 1) >= kStackItemLimit) {
    return false;
  }
  Expr receiver = method->attribute.value;
  if (receiver->kind == KR_AST_NAME &&
      (units_.front()->variable(view(receiver->name.id)).flags & KR_DEF_IMPORT) != 0) {
    return false;
  }

  KrSpan at = start_at_name(method->span, method);
  if (!compile_super_attribute(method, true)) {
    compile(receiver);
    emit(at, KR_LOAD_ATTR, name_number(view(method->attribute.attr)) << 1 | 1);
  }
  compile(arguments);
  emit_call(at, start_at_name(expression->span, method), arguments.size(), keywords);
  return true;
}

// `super().name` makes no super object, unless the instruction finds that `super` is another.
bool Generator::compile_super_attribute(Expr attribute, bool is_method) {
  Expr call = attribute->attribute.value;
  Name name = view(attribute->attribute.attr);
  if (call->kind != KR_AST_CALL || !is_name(call->call.func, "super") || name == "__class__" ||
      call->call.keywords.count != 0 ||
      unit_->variable("super").binding != KR_BINDING_GLOBAL_IMPLICIT ||
      units_.front()->variable("super").binding != KR_BINDING_UNKNOWN) {
    return false;
  }
  Exprs arguments = each(call->call.args);
  bool is_explicit = arguments.size() == 2 && !has_starred(arguments);
  bool is_implicit = arguments.empty() && code().argument_count != 0 &&
                     unit_->variable("__class__").binding == KR_BINDING_FREE;
  if (!is_explicit && !is_implicit) {
    return false;
  }

  compile(call->call.func);
  compile(arguments);
  if (is_implicit) {
    load_name(call->span, "__class__");
    load_name(call->span, code().locals[0]);
  }
  emit(attribute->span, KR_LOAD_SUPER_ATTR, name_number(name) << 2 | is_explicit << 1 | is_method);
  emit(start_at_name(attribute->span, attribute), KR_NOP);
  return true;
}

// `any`, `all` or `tuple` of a generator expression is a loop here, if the name is the builtin.
// If it is inlined, the caller adds the ordinary call and then lowers `consumer_depth`.
bool Generator::inline_generator_consumer(Expr expression, Label end) {
  const KrAstCall& call = expression->call;
  if (call.args.count != 1 || call.keywords.count != 0 ||
      call.args.items[0]->kind != KR_AST_GENERATOR_EXP ||
      unit_->consumer_depth == kDeepestInlinedConsumer) {
    return false;
  }
  Expr generator = call.args.items[0];
  std::optional<CommonConstant> builtin = generator_consumer(call.func);
  if (!builtin || (scope_of(KR_SCOPE_FUNCTION, generator).traits & KR_SCOPE_IS_COROUTINE) != 0) {
    return false;
  }
  ++unit_->consumer_depth;
  KrSpan at = call.func->span;
  bool collects = builtin == kTupleType;
  bool decisive = builtin == kAnyFunction;
  Label loop = new_label();
  Label exhausted = new_label();
  Label ordinary_call = new_label();
  emit(at, KR_COPY, 1);
  emit(at, KR_LOAD_COMMON_CONSTANT, *builtin);
  emit_comparison(at, KR_AST_IS);
  emit(at, KR_POP_JUMP_IF_FALSE, ordinary_call);
  emit(at, KR_POP_TOP);
  if (collects) {
    emit(at, KR_BUILD_LIST, 0);
  }
  compile(generator);

  place(loop);
  emit(at, KR_FOR_ITER, exhausted);
  if (collects) {
    emit(at, KR_LIST_APPEND, 2);
    emit(at, kJump, loop);
  } else {
    emit(at, KR_TO_BOOL);
    emit(at, decisive ? KR_POP_JUMP_IF_FALSE : KR_POP_JUMP_IF_TRUE, loop);
    emit(kNoSpan, KR_POP_ITER);
    load(at, host_.boolean(decisive));
  }
  emit(at, kJump, end);

  place(exhausted);
  emit(kNoSpan, KR_END_FOR);
  emit(kNoSpan, KR_POP_ITER);
  collects ? emit_intrinsic(at, KR_INTRINSIC_LIST_TO_TUPLE) : load(at, host_.boolean(!decisive));
  emit(at, kJump, end);
  place(ordinary_call);
  return true;
}

void Generator::emit_call(KrSpan names_at, KrSpan at, size_t positional_count, Keywords keywords) {
  if (keywords.empty()) {
    return emit_count(at, KR_CALL, positional_count);
  }
  std::vector<Name> names;
  names.reserve(keywords.size());
  for (const KrAstKeyword* keyword : keywords) {
    compile(keyword->value);
    names.push_back(view(keyword->arg));
  }
  load_names(names_at, names);
  emit_count(at, KR_CALL_KW, positional_count + keywords.size());
}

void Generator::compile_arguments(KrSpan at, size_t already_pushed, Exprs arguments,
                                  Keywords keywords) {
  if (arguments.size() + 2 * keywords.size() <= kStackItemLimit &&
      !has_unpacking(arguments, keywords)) {
    compile(arguments);
    return emit_call(at, at, already_pushed + arguments.size(), keywords);
  }
  if (already_pushed == 0 && arguments.size() == 1 && is_starred(arguments[0])) {
    compile(arguments[0]->starred.value);
  } else {
    build_sequence(at, KR_AST_TUPLE, arguments, already_pushed);
  }
  keywords.empty() ? emit(at, KR_PUSH_NULL) : build_keyword_dict(at, keywords);
  emit(at, KR_CALL_FUNCTION_EX);
}

void Generator::build_keyword_dict(KrSpan at, Keywords keywords) {
  auto build_named_part = [&] {
    size_t count =
        std::find_if(keywords.begin(), keywords.end(), is_double_starred) - keywords.begin();
    bool is_long = 2 * count > kStackItemLimit;
    if (is_long) {
      emit(kNoSpan, KR_BUILD_MAP, 0);
    }
    for (const KrAstKeyword* keyword : keywords.first(count)) {
      load_str(at, view(keyword->arg));
      compile(keyword->value);
      if (is_long) {
        emit(kNoSpan, KR_MAP_ADD, 1);
      }
    }
    if (!is_long) {
      emit_count(at, KR_BUILD_MAP, count);
    }
    keywords = keywords.subspan(count);
  };
  build_named_part();
  while (!keywords.empty()) {
    if (is_double_starred(keywords.front())) {
      compile(keywords.front()->value);
      keywords = keywords.subspan(1);
    } else {
      build_named_part();
    }
    emit(at, KR_DICT_MERGE, 1);
  }
}

}  // namespace krait::codegen

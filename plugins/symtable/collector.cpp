#include "collector.h"

#include "compiler_support/mangle.h"

namespace krait::symtable {

void Collector::collect(const KrAstMod& tree) {
  enter(KR_SCOPE_MODULE, "top", &tree, {});
  switch (tree.kind) {
    case KR_AST_MODULE:
    case KR_AST_INTERACTIVE:
      visit_all(tree.kind == KR_AST_MODULE ? tree.module.body : tree.interactive.body);
      break;
    case KR_AST_EXPRESSION:
      visit(tree.expression.body);
      break;
    case KR_AST_FUNCTION_TYPE:
      host_.fail(KR_INVALID_TREE, "this compiler does not handle FunctionTypes", kNoSpan);
  }
}

Block& Collector::enter(KrScopeKind kind, Name name, const void* node, KrSpan span) {
  Block* parent = current_;
  Block& block = blocks_.emplace_back(Block{kind, node, parent, name, span});
  current_ = &block;
  if (parent == nullptr) {
    return block;
  }

  if (parent->has(KR_SCOPE_IS_NESTED) || parent->is_function_like()) {
    block.traits |= KR_SCOPE_IS_NESTED;
  }
  if (parent->kind == KR_SCOPE_CLASS && kind == KR_SCOPE_FUNCTION) {
    block.traits |= KR_SCOPE_IS_METHOD;
  }
  block.iterable_depth = parent->iterable_depth;
  block.mangled_only = kind == KR_SCOPE_CLASS ? nullptr : parent->mangled_only;

  // Annotations that become strings are checked, but capture nothing.
  bool is_detached = kind == KR_SCOPE_ANNOTATIONS && future_.has_string_annotations();
  (is_detached ? parent->detached_children : parent->children).push_back(&block);
  // What is evaluated lazily is a function of the format that `annotationlib` asks for.
  if (kind == KR_SCOPE_ANNOTATIONS || kind == KR_SCOPE_TYPE_VARIABLE ||
      kind == KR_SCOPE_TYPE_ALIAS) {
    record(".format", KR_DEF_PARAM | KR_USE, span);
  }
  return block;
}

void Collector::let_see_class(KrSpan span) {
  current_->traits |= KR_SCOPE_SEES_CLASS;
  record("__classdict__", KR_USE, span);
}

Name Collector::mangled(Name name) const {
  if (!is_private(name)) {
    return name;
  }
  if (current_->mangled_only != nullptr) {
    auto parameters = each(*current_->mangled_only);
    auto is_it = [name](const KrAstTypeParam* each) { return view(each->type_var.name) == name; };
    if (std::none_of(parameters.begin(), parameters.end(), is_it)) {
      return name;
    }
  }
  return mangle(host_, class_name_, name);
}

void Collector::record_in(Block& block, Name name, uint32_t flags, KrSpan span) {
  if ((flags & KR_DEF_BOUND) != 0) {
    check_target(name, KR_AST_STORE, span);
  }
  Name key = mangled(name);
  KrSymbol& symbol = block.find_or_add(key);
  if ((flags & symbol.flags & KR_DEF_PARAM) != 0) {
    host_.syntax_error(span, {"duplicate argument '", name, "' in function definition"});
  }
  if ((flags & symbol.flags & KR_DEF_TYPE_PARAM) != 0) {
    host_.syntax_error(span, {"duplicate type parameter '", name, "'"});
  }
  symbol.flags |= flags;

  if (block.in_iteration_target) {
    if ((symbol.flags & (KR_DEF_GLOBAL | KR_DEF_NONLOCAL)) != 0) {
      host_.syntax_error(
          span,
          {"comprehension inner loop cannot rebind assignment expression target '", name, "'"});
    }
    symbol.flags |= KR_DEF_COMP_ITER;
  }
  if ((flags & KR_DEF_PARAM) != 0) {
    block.parameters.push_back(key);
  } else if ((flags & KR_DEF_GLOBAL) != 0) {
    blocks_.front().find_or_add(key).flags |= flags;
  }
}

void Collector::check_target(Name name, KrAstExprContext context, KrSpan span) const {
  if (context != KR_AST_LOAD && name == "__debug__") {
    host_.syntax_error(span, {"cannot ", context == KR_AST_DEL ? "delete " : "assign to ", name});
  }
}

bool Collector::allows_top_level_await() const {
  return future_.allows_top_level_await() && current_->kind == KR_SCOPE_MODULE;
}

}  // namespace krait::symtable

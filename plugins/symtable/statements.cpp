#include <utility>

#include "collector.h"

namespace krait::symtable {

void Collector::visit(const KrAstStmt* statement) {
  host_.check_stack();
  switch (statement->kind) {
    case KR_AST_FUNCTION_DEF:
    case KR_AST_ASYNC_FUNCTION_DEF:
      return visit_function(*statement);
    case KR_AST_CLASS_DEF:
      return visit_class(*statement);
    case KR_AST_TYPE_ALIAS:
      return visit_type_alias(*statement);
    case KR_AST_RETURN:
      return visit(statement->return_.value);
    case KR_AST_DELETE:
      return visit_all(statement->delete_.targets);
    case KR_AST_ASSIGN:
      visit_all(statement->assign.targets);
      return visit(statement->assign.value);
    case KR_AST_AUG_ASSIGN:
      visit(statement->aug_assign.target);
      return visit(statement->aug_assign.value);
    case KR_AST_ANN_ASSIGN:
      return visit_annotated_assignment(*statement);
    case KR_AST_RAISE:
      visit(statement->raise.exc);
      return visit(statement->raise.cause);
    case KR_AST_ASSERT:
      visit(statement->assert_.test);
      return visit(statement->assert_.msg);
    case KR_AST_IMPORT:
      return visit_all(statement->import_.names);
    case KR_AST_IMPORT_FROM:
      visit_all(statement->import_from.names);
      return check_future_import(*statement);
    case KR_AST_GLOBAL:
    case KR_AST_NONLOCAL:
      return visit_declaration(*statement);
    case KR_AST_EXPR:
      return visit(statement->expr.value);
    case KR_AST_PASS:
    case KR_AST_BREAK:
    case KR_AST_CONTINUE:
      return;
    default:
      bool was_conditional = std::exchange(current_->in_conditional, true);
      visit_compound(statement);
      current_->in_conditional = was_conditional;
  }
}

// The statements whose bodies may not run.
void Collector::visit_compound(const KrAstStmt* statement) {
  switch (statement->kind) {
    case KR_AST_ASYNC_FOR:
      require_async_function("async for", statement->span);
      [[fallthrough]];
    case KR_AST_FOR:
      visit(statement->for_.target);
      visit(statement->for_.iter);
      visit_all(statement->for_.body);
      return visit_all(statement->for_.orelse);
    case KR_AST_ASYNC_WITH:
      require_async_function("async with", statement->span);
      [[fallthrough]];
    case KR_AST_WITH:
      visit_all(statement->with.items);
      return visit_all(statement->with.body);
    case KR_AST_MATCH:
      visit(statement->match.subject);
      return visit_all(statement->match.cases);
    case KR_AST_TRY:
    case KR_AST_TRY_STAR:
      visit_all(statement->try_.body);
      visit_all(statement->try_.handlers);
      visit_all(statement->try_.orelse);
      return visit_all(statement->try_.finalbody);
    default:
      // `if` and `while`. A chain of `elif` may be longer than the native stack is deep.
      while (true) {
        visit(statement->if_.test);
        visit_all(statement->if_.body);
        const KrAstStmtList& otherwise = statement->if_.orelse;
        if (otherwise.count != 1 || otherwise.items[0]->kind != KR_AST_IF) {
          return visit_all(otherwise);
        }
        statement = otherwise.items[0];
      }
  }
}

void Collector::require_async_function(std::string_view keyword, KrSpan span) {
  if (allows_top_level_await()) {
    current_->traits |= KR_SCOPE_IS_COROUTINE;
  }
  if (!current_->has(KR_SCOPE_IS_COROUTINE)) {
    host_.syntax_error(span, {"'", keyword, "' outside async function"});
  }
}

void Collector::visit_annotated_assignment(const KrAstStmt& statement) {
  const KrAstAnnAssign& assignment = statement.ann_assign;
  const KrAstExpr* target = assignment.target;
  current_->traits |= KR_SCOPE_HAS_ANNOTATIONS;
  if (target->kind != KR_AST_NAME) {
    visit(target);
  } else if (assignment.simple != 0) {
    Name name = view(target->name.id);
    uint32_t flags = current_->flags_of(mangled(name));
    if ((flags & (KR_DEF_GLOBAL | KR_DEF_NONLOCAL)) != 0 && current_->kind != KR_SCOPE_MODULE) {
      host_.syntax_error(statement.span, {"annotated name '", name, "' can't be ",
                                          (flags & KR_DEF_GLOBAL) != 0 ? "global" : "nonlocal"});
    }
    record(name, KR_DEF_ANNOT | KR_DEF_LOCAL, target->span);
  } else if (assignment.value != nullptr) {
    record(view(target->name.id), KR_DEF_LOCAL, target->span);
  }
  visit_variable_annotation(assignment.annotation);
  visit(assignment.value);
}

void Collector::visit_declaration(const KrAstStmt& statement) {
  bool is_global = statement.kind == KR_AST_GLOBAL;
  std::string_view keyword = is_global ? "global" : "nonlocal";
  KrSpan span = statement.span;
  for (KrText identifier : each(statement.global.names)) {
    Name name = view(identifier);
    uint32_t flags = current_->flags_of(mangled(name));
    if ((flags & KR_DEF_PARAM) != 0) {
      host_.syntax_error(span, {"name '", name, "' is parameter and ", keyword});
    }
    if ((flags & KR_USE) != 0) {
      host_.syntax_error(span, {"name '", name, "' is used prior to ", keyword, " declaration"});
    }
    if ((flags & KR_DEF_ANNOT) != 0) {
      host_.syntax_error(span, {"annotated name '", name, "' can't be ", keyword});
    }
    if ((flags & KR_DEF_LOCAL) != 0) {
      host_.syntax_error(span,
                         {"name '", name, "' is assigned to before ", keyword, " declaration"});
    }
    record(name, is_global ? KR_DEF_GLOBAL : KR_DEF_NONLOCAL, span);
    current_->declarations.emplace(mangled(name), span);
  }
}

void Collector::check_future_import(const KrAstStmt& statement) const {
  KrSpan span = statement.span;
  KrSpan last = future_.last;
  bool is_late =
      span.line > last.line || (span.line == last.end_line && span.column > last.end_column);
  if (is_late && is_future_import(statement)) {
    host_.syntax_error(span, {"from __future__ imports must occur at the beginning of the file"});
  }
}

void Collector::visit(const KrAstAlias* alias) {
  Name name = view(alias->asname.data != nullptr ? alias->asname : alias->name);
  if (name != "*") {
    record(name.substr(0, name.find('.')), KR_DEF_IMPORT, alias->span);
  } else if (current_->kind != KR_SCOPE_MODULE) {
    host_.syntax_error(alias->span, {"import * only allowed at module level"});
  }
}

void Collector::visit(const KrAstHandler* handler) {
  visit(handler->except_handler.type);
  capture(handler->except_handler.name, handler->span);
  visit_all(handler->except_handler.body);
}

void Collector::visit(const KrAstWithItem* item) {
  visit(item->context_expr);
  visit(item->optional_vars);
}

void Collector::visit(const KrAstMatchCase* match_case) {
  visit(match_case->pattern);
  visit(match_case->guard);
  visit_all(match_case->body);
}

void Collector::visit(const KrAstPattern* pattern) {
  host_.check_stack();
  switch (pattern->kind) {
    case KR_AST_MATCH_VALUE:
      return visit(pattern->match_value.value);
    case KR_AST_MATCH_SINGLETON:
      return;
    case KR_AST_MATCH_SEQUENCE:
    case KR_AST_MATCH_OR:
      return visit_all(pattern->match_sequence.patterns);
    case KR_AST_MATCH_STAR:
      return capture(pattern->match_star.name, pattern->span);
    case KR_AST_MATCH_MAPPING:
      visit_all(pattern->match_mapping.keys);
      visit_all(pattern->match_mapping.patterns);
      return capture(pattern->match_mapping.rest, pattern->span);
    case KR_AST_MATCH_CLASS: {
      const KrAstMatchClass& match = pattern->match_class;
      visit(match.cls);
      visit_all(match.patterns);
      for (size_t i = 0; i < std::min(match.kwd_attrs.count, match.kwd_patterns.count); ++i) {
        check_target(view(match.kwd_attrs.items[i]), KR_AST_STORE,
                     match.kwd_patterns.items[i]->span);
      }
      return visit_all(match.kwd_patterns);
    }
    case KR_AST_MATCH_AS:
      if (pattern->match_as.pattern != nullptr) {
        visit(pattern->match_as.pattern);
      }
      return capture(pattern->match_as.name, pattern->span);
  }
}

void Collector::capture(KrText name, KrSpan span) {
  if (name.data != nullptr) {
    record(view(name), KR_DEF_LOCAL, span);
  }
}

}  // namespace krait::symtable

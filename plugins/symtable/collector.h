// The first pass: makes a block for each scope, and records what each does with each name.
#pragma once

#include "block.h"
#include "compiler_support/future.h"

namespace krait::symtable {

class Collector {
 public:
  Collector(Host host, Future future, Blocks& blocks)
      : host_(host), future_(future), blocks_(blocks) {}

  void collect(const KrAstMod& tree);

 private:
  // collector.cpp
  Block& enter(KrScopeKind kind, Name name, const void* node, KrSpan span);
  void leave() { current_ = current_->parent; }
  void let_see_class(KrSpan span);
  Name mangled(Name name) const;
  void record(Name name, uint32_t flags, KrSpan span) { record_in(*current_, name, flags, span); }
  void record_in(Block& block, Name name, uint32_t flags, KrSpan span);
  void check_target(Name name, KrAstExprContext context, KrSpan span) const;
  bool allows_top_level_await() const;

  // statements.cpp
  void visit(const KrAstStmt* statement);
  void visit(const KrAstHandler* handler);
  void visit(const KrAstWithItem* item);
  void visit(const KrAstMatchCase* match_case);
  void visit(const KrAstPattern* pattern);
  void visit(const KrAstAlias* alias);
  void visit_compound(const KrAstStmt* statement);
  void visit_annotated_assignment(const KrAstStmt& statement);
  void visit_declaration(const KrAstStmt& statement);
  void check_future_import(const KrAstStmt& statement) const;
  void require_async_function(std::string_view keyword, KrSpan span);
  void capture(KrText name, KrSpan span);

  // definitions.cpp
  void visit(const KrAstTypeParam* parameter);
  void visit_function(const KrAstStmt& statement);
  void visit_lambda(const KrAstExpr& expression);
  void visit_class(const KrAstStmt& statement);
  void visit_type_alias(const KrAstStmt& statement);
  void visit_parameters(const KrAstArguments& arguments);
  void visit_signature_annotations(const KrAstStmt& statement);
  void visit_variable_annotation(const KrAstExpr* annotation);
  void visit_lazy_value(const KrAstExpr* value, Name name, std::string_view description);
  void enter_type_parameters(const KrAstStmt& statement, Name name);

  // expressions.cpp
  void visit(const KrAstExpr* expression);
  void visit(const KrAstKeyword* keyword);
  void visit_operator_chain(const KrAstExpr* expression);
  void visit_name(const KrAstExpr& expression);
  void visit_named_expression(const KrAstExpr& expression);
  void bind_outside_comprehension(const KrAstExpr& target);
  void visit_yield(const KrAstExpr& expression);
  void visit_await(const KrAstExpr& expression);
  void visit_comprehension(const KrAstExpr& expression, Name name, std::string_view description);
  void visit_iterable(const KrAstExpr* iterable);
  void forbid_in_lazy_scope(std::string_view what, KrSpan span) const;

  template <typename List>
  void visit_all(const List& list) {
    for (const auto* item : each(list)) {
      visit(item);
    }
  }

  Host host_;
  Future future_;
  Blocks& blocks_;
  Block* current_ = nullptr;
  Name class_name_;
  std::vector<const KrAstExpr*> pending_operands_;
};

}  // namespace krait::symtable

// Translates a tree into instructions. It emits plain shapes, and leaves tidying to the flow graph.
//
// The members are defined in syntax/, one file to an area of the language.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "compiler_support/future.h"
#include "unit.h"

namespace krait::codegen {

using Expr = const KrAstExpr*;
using Stmt = const KrAstStmt*;
using Pattern = const KrAstPattern*;
using Exprs = std::span<KrAstExpr* const>;
using Keywords = std::span<KrAstKeyword* const>;

// SET_FUNCTION_ATTRIBUTE's arguments.
enum FunctionPart { kDefaults = 1, kKeywordDefaults = 2, kClosure = 8, kAnnotate = 16 };

// LOAD_COMMON_CONSTANT's arguments.
enum CommonConstant {
  kAssertionError,
  kNotImplementedError,
  kTupleType,
  kAllFunction,
  kAnyFunction
};

// GET_AWAITABLE's arguments, which choose its error message.
enum Awaited { kAwaitedValue, kAwaitedEnter, kAwaitedExit };

struct InlinedScope;
struct MatchState;

class Generator {
 public:
  Generator(Host host, const KrCompileOptions& options, Future future, const KrScopeTable& scopes);

  KrConstant generate(const KrAstMod& tree);

 private:
  // A finished unit, and the variables that a function made of it has to capture.
  struct Compiled {
    KrConstant code = 0;
    std::span<const Name> free;
  };

  // What a unit has grown, for a later one to fill again.
  struct Buffers {
    std::vector<Instruction> instructions;
    std::vector<uint8_t> is_label_used;
  };

  // generator.cpp: units and emission
  const KrScope& scope_of(KrScopeKind kind, const void* node) const;
  void enter(const KrScope& scope, Name name, int first_line);
  Compiled leave();
  const Compiled* find_finished(const KrScope& scope) const;
  void compile_body(const KrAstStmtList& body, KrSpan at, bool may_have_docstring);
  void compile_after_docstring(const KrAstStmtList& body, Expr docstring);
  void warn(KrSpan at, std::initializer_list<std::string_view> parts);

  Code& code() { return unit_->code; }
  void emit(KrSpan at, Opcode opcode, int argument = 0) {
    code().instructions.emplace_back(opcode, argument, at);
  }
  void emit(KrSpan at, Opcode opcode, Label target) { emit(at, opcode, use(target)); }
  void emit_count(KrSpan at, Opcode opcode, size_t count) {
    emit(at, opcode, static_cast<int>(count));
  }
  void emit_intrinsic(KrSpan at, KrIntrinsic intrinsic);
  Label new_label() {
    code().is_label_used.push_back(0);
    return Label{static_cast<int>(code().is_label_used.size()) - 1};
  }
  int use(Label label) {
    code().is_label_used[static_cast<int>(label)] = 1;
    return static_cast<int>(label);
  }
  void place(Label label) { emit(kNoSpan, kLabel, static_cast<int>(label)); }
  void load(KrSpan at, KrConstant value) { emit(at, KR_LOAD_CONST, code().constants.add(value)); }
  void load_none(KrSpan at) { load(at, none_); }
  void load_str(KrSpan at, std::string_view value) { load(at, host_.str(value)); }
  void load_int(KrSpan at, int64_t value) { load(at, host_.integer(value)); }
  void load_names(KrSpan at, std::span<const Name> names);
  int name_number(Name name) { return code().names.add(unit_->mangled(name)); }

  // names.cpp
  void compile_name(KrSpan at, Name name, KrAstExprContext context);
  void load_name(KrSpan at, Name name) { compile_name(at, name, KR_AST_LOAD); }
  void store_name(KrSpan at, Name name) { compile_name(at, name, KR_AST_STORE); }
  void emit_own_cell(KrSpan at, Opcode opcode, Name name);
  void make_function(KrSpan at, const Compiled& compiled, int parts = 0);

  // statements.cpp
  void compile(const KrAstStmtList& body);
  void compile(Stmt statement);
  void compile_compound(Stmt statement);
  void compile_expression_statement(Stmt statement);
  void compile_assignment(Stmt statement);
  void compile_augmented_assignment(Stmt statement);
  void compile_raise(Stmt statement);
  void compile_assert(Stmt statement);
  void compile_import(Stmt statement);
  void compile_import_from(Stmt statement);

  // control_flow.cpp
  void compile_if(Stmt statement);
  void compile_while(Stmt statement);
  void compile_for(Stmt statement);
  void compile_async_for(Stmt statement);
  void compile_loop_body(const KrAstStmtList& body);
  void emit_next_async_item(KrSpan at, Label send, Label exhausted);
  void compile_return(Stmt statement);
  void compile_loop_exit(Stmt statement);
  void open_region(const Region& region);
  void close_region() { unit_->regions.pop_back(); }
  std::optional<Region> unwind(KrSpan& at, bool keeps_top, bool stops_at_loop);
  void leave_region(KrSpan& at, const Region& region, bool keeps_top);

  // exceptions.cpp
  void compile_try(Stmt statement);
  Label compile_try_body(Stmt statement);
  void compile_try_except(Stmt statement);
  void compile_try_except_star(Stmt statement);
  void compile_handler(const KrAstHandler& handler, Label end);
  void compile_group_handler(const KrAstHandler& handler);
  void compile_final_body(const KrAstStmtList& body);
  void compile_with(Stmt statement, size_t item_number);
  Label start_handling(KrSpan at);
  void emit_handler_failure(Label label);
  void emit_clean_exit(KrSpan at, bool is_async);
  void clear_exception_name(KrSpan at, Name name);

  // functions.cpp
  void compile_function(Stmt statement);
  void compile_function_value(Stmt statement, int first_line, int parts);
  Compiled compile_function_body(Stmt statement, int first_line);
  void compile_lambda(Expr expression);
  Compiled compile_lambda_body(Expr expression);
  int compile_defaults(KrSpan at, const KrAstArguments& arguments);
  void count_parameters(const KrAstArguments& arguments);
  int compile_decorators(Stmt statement, const KrAstExprList& decorators);
  void apply_decorators(const KrAstExprList& decorators);
  void return_none();
  void guard_against_stop_iteration();
  void compile_yield(Expr expression);
  void emit_yield(KrSpan at);
  void emit_delegation(KrSpan at, bool is_await);
  void emit_await(KrSpan at, Awaited awaited);

  // classes.cpp
  void compile_class(Stmt statement);
  Compiled compile_class_body(Stmt statement, int first_line);
  void finish_class_body();

  // annotations.cpp
  void compile_annotated_assignment(Stmt statement);
  void evaluate_and_discard(Expr expression);
  void evaluate_index_and_discard(Expr index);
  void compile_maybe_starred(KrSpan at, Expr value);
  void compile_annotation(KrSpan at, Expr annotation);
  int compile_signature_annotations(Stmt statement);
  void compile_deferred_annotations(KrSpan at);
  void enter_lazy_scope(const KrScope& scope, Name name, KrSpan at);
  void finish_lazy_scope(KrSpan at, int parts = 0);

  // generics.cpp
  void compile_type_alias(Stmt statement);
  void enter_generic_scope(Stmt statement, Name name, int first_line);
  void call_generic_scope(KrSpan at, int argument_count);
  void compile_type_parameters(const KrAstTypeParamList& parameters);
  void compile_lazy_value(const KrScope& scope, Expr value, KrSpan at, bool allows_star);

  // expressions.cpp
  KrConstant constant_value(Expr expression) const;
  void compile(Expr expression);
  void compile(Exprs expressions);
  void compile_attribute(Expr expression);
  void compile_subscript(Expr expression);
  void compile_slice(Expr slice);
  void compile_slice_bounds(Expr slice);
  bool is_two_part_slice(Expr slice) const;
  void compile_operator_chain(Expr expression);
  void compile_unary(Expr expression);

  // conditions.cpp
  void jump_if(Expr test, bool wanted, Label target);
  void jump_if_chain(Expr test, bool wanted, Label target);
  void compile_boolean(Expr expression);
  void compile_conditional(Expr expression);
  void compile_comparison(Expr expression);
  void compile_links(Expr expression, Label failed, bool keeps_result);
  void emit_comparison(KrSpan at, KrAstCompareOperator comparison);

  // displays.cpp
  void compile_sequence(Expr expression);
  void build_sequence(KrSpan at, KrAstExprKind kind, Exprs items, size_t already_pushed = 0);
  void unpack(KrSpan at, size_t count, size_t star, std::string_view where);
  void compile_dict(Expr expression);
  void build_dict_part(Expr expression, size_t begin, size_t end);

  // calls.cpp
  void compile_call(Expr expression);
  bool compile_method_call(Expr expression);
  bool compile_super_attribute(Expr attribute, bool is_method);
  bool inline_generator_consumer(Expr expression, Label end);
  void compile_arguments(KrSpan at, size_t already_pushed, Exprs arguments, Keywords keywords);
  void emit_call(KrSpan names_at, KrSpan at, size_t positional_count, Keywords keywords);
  void build_keyword_dict(KrSpan at, Keywords keywords);
  void check_keywords(Keywords keywords) const;

  // comprehensions.cpp
  void compile_comprehension(Expr expression);
  Compiled compile_comprehension_body(Expr expression, const KrScope& scope);
  void compile_clause(Expr expression, size_t number, int depth);
  void compile_element(Expr expression, int depth);
  void compile_iterator(const KrAstComprehension& clause);
  InlinedScope enter_inlined(const KrScope& scope, KrSpan at);
  void leave_inlined(const InlinedScope& inlined, KrSpan at);

  // strings.cpp
  void compile_joined_string(KrSpan at, Exprs parts);
  void compile_formatted_value(Expr expression);
  void compile_template(Expr expression);
  void compile_interpolation(Expr expression);
  int conversion_number(int conversion, KrSpan at) const;

  // match.cpp
  void compile_match(Stmt statement);
  void compile_pattern(Pattern pattern, MatchState& state);
  void compile_subpattern(Pattern pattern, MatchState& state);
  void match_as(Pattern pattern, MatchState& state);
  void match_alternatives(Pattern pattern, MatchState& state);
  void align_captures(KrSpan at, std::vector<Name>& captures, const std::vector<Name>& wanted);
  void capture(KrSpan at, KrText name, MatchState& state);
  void add_capture(KrSpan at, Name name, MatchState& state) const;
  void fail_match(KrSpan at, Opcode jump, MatchState& state);
  void place_failure_exits(KrSpan at, MatchState& state);
  void sink_top(KrSpan at, size_t depth);

  // patterns.cpp
  void match_value(Pattern pattern, MatchState& state);
  void match_sequence(Pattern pattern, MatchState& state);
  void match_items_by_index(Pattern pattern, size_t star, MatchState& state);
  void match_mapping(Pattern pattern, MatchState& state);
  void load_mapping_keys(Pattern pattern);
  void match_class(Pattern pattern, MatchState& state);
  void require_length(KrSpan at, KrAstCompareOperator comparison, size_t length, MatchState& state);
  void require_not_none(KrSpan at, MatchState& state);
  KrConstant pattern_literal(Expr expression) const;

  // warnings.cpp
  void check_callee(Expr callee);
  void check_subscript(Expr container, Expr index);
  void check_identity_test(Expr comparison);

  Host host_;
  const KrCompileOptions& options_;
  Future future_;
  KrConstant none_;
  const KrScopeTable& scopes_;
  Index<uint64_t> scope_keys_;      // numbered as `scopes_`
  std::vector<Compiled> finished_;  // likewise
  std::vector<std::unique_ptr<Unit>> units_;
  Unit* unit_ = nullptr;
  std::vector<Buffers> spare_buffers_;
  std::unique_ptr<std::byte[]> scratch_;  // for the flow graph of one unit after another
  bool is_interactive_ = false;
  NameIndex warnings_given_;
  std::vector<Expr> pending_operations_;
};

}  // namespace krait::codegen

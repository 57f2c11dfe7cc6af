// A recursive-descent parser for Python.
//
// It chooses by the next token or two, and goes back only for `with (`. The target of an
// assignment is parsed as an expression, and checked once the `=` shows what it is.
//
// Errors are exceptions. A SourceError names the mistake, and a Mismatch says only that the next
// token does not fit. Source that fails is read a second time, so that good messages cost a valid
// program nothing. That reading differs in two ways:
//
// - Hints are on: rules look ahead for likely mistakes.
// - It salvages: a part that does not fit is dropped if what precedes it can stand alone. So in
//   `f(a [])`, which is no subscript, `a` stands next to `[]`, and that suggests a missing comma.
//   CPython's grammar backtracks in this way, and its messages follow from that.
#pragma once

#include "krait/abi/ast.h"
#include "syntax/arena.h"
#include "tokens/tokenizer.h"

namespace krait::parser {

using Expr = KrAstExpr;
using Stmt = KrAstStmt;
using Pattern = KrAstPattern;
using Parts = std::initializer_list<std::string_view>;

struct Mismatch {};

// How tightly operators bind, loosest first.
enum class Precedence : uint8_t {
  Nothing,  // not an infix operator
  Disjunction,
  Conjunction,
  Inversion,
  Comparison,
  BitwiseOr,
  BitwiseXor,
  BitwiseAnd,
  Shift,
  Sum,
  Term,
  Factor,
  Power,
};

// What error messages call an expression: "function call", "literal"...
std::string_view describe(Host host, const Expr& expression);

class Parser {
 public:
  Parser(Host host, const KrCompileOptions& options, Source source);

  // Tells the host of any error, and throws Stopped.
  KrAstMod* parse();

 private:
  using enum TokenKind;
  using Rule = Expr* (Parser::*)();

  struct Pieces;

  // parser.cpp
  KrAstMod* module();
  std::optional<SourceError> read_with_hints();
  KrAstStmtList interactive_statement();
  [[noreturn]] void report(const SourceError& error) const;
  KrText identifier();

  // dialects.cpp
  void require_version(int32_t minor, std::string_view subject);
  KrText type_comment();
  KrText function_type_comment();
  KrAstTypeIgnoreList type_ignores();
  KrAstFunctionType function_type();

  // statements.cpp
  void statement(KrAstStmtList& body);
  Stmt* compound_statement();
  void simple_statements(KrAstStmtList& body);
  Stmt* simple_statement();
  Stmt* keyword_statement(KrAstStmtKind kind);
  Stmt* return_statement();
  Stmt* raise_statement();
  Stmt* assert_statement();
  Stmt* delete_statement();
  Stmt* scope_declaration(KrAstStmtKind kind);
  Stmt* type_alias();

  // imports.cpp
  Stmt* import_statement();
  Stmt* from_import_statement();
  void require_imported_names();
  KrAstAliasList imported_names();
  KrAstAlias* alias(bool is_dotted);
  KrText dotted_name();

  // assignments.cpp
  Stmt* expression_statement();
  Stmt* assignment(const Token& first, Expr* target);
  Stmt* annotated_assignment(const Token& first, Expr* target);
  Stmt* augmented_assignment(const Token& first, Expr* target);
  Expr* assigned_value();
  Expr* loop_target();
  Expr* star_target();
  void make_target(Expr* target, KrAstExprContext context);

  // compound.cpp
  KrAstStmtList block(const Token& keyword, std::string_view construct = {});
  void open_block(const Token& keyword, std::string_view construct = {});
  void header_colon();
  void required_colon();
  KrAstStmtList optional_clause(TokenKind keyword);
  Stmt* if_statement();
  Stmt* while_statement();
  Stmt* for_statement();
  Stmt* with_statement();
  KrAstWithItemList with_items(bool in_parentheses);
  bool parentheses_may_hold_items() const;
  Stmt* try_statement();
  KrAstHandler* except_clause(bool is_star);
  Expr* exception_types();

  // definitions.cpp
  Stmt* definition();
  Stmt* function_definition(KrAstExprList decorators);
  Stmt* class_definition(KrAstExprList decorators);
  KrAstTypeParamList type_parameters();
  KrAstTypeParam* type_parameter();

  // parameters.cpp
  KrAstArguments* parameters(TokenKind closer);
  KrAstArg* named_parameter(KrAstArguments& all, TokenKind closer, bool keyword_only);
  void positional_only_marker(KrAstArguments& all, bool after_star);
  void star_parameter(KrAstArguments& all, TokenKind closer, bool after_star);
  void double_star_parameter(KrAstArguments& all, TokenKind closer);
  KrAstArg* parameter(TokenKind closer, Rule annotation);
  [[noreturn]] void reject_parenthesized_parameters(TokenKind closer);

  // match.cpp
  bool at_match_statement();
  Stmt* match_statement();
  Expr* match_subject();
  KrAstMatchCase* case_block();

  // patterns.cpp
  Pattern* open_pattern();
  Pattern* sequence_item();
  Pattern* pattern();
  Pattern* closed_pattern();
  Pattern* name_pattern();
  Pattern* bracketed_pattern(TokenKind closer);
  Pattern* mapping_pattern();
  Pattern* class_pattern(Expr* type);
  KrText capture_name();
  Expr* pattern_value();
  Expr* signed_number();

  // expressions.cpp
  bool at_expression() const;
  Expr* comma_separated(Rule item);
  Expr* expressions() { return comma_separated(&Parser::expression); }
  Expr* star_expressions() { return comma_separated(&Parser::star_expression); }
  Expr* star_expression();
  Expr* star_named_expression();
  Expr* starred(Rule operand);
  Expr* named_expression();
  Expr* walrus_or_expression();
  Expr* expression();
  Expr* conditional(const Token& first, Expr* body);
  Expr* lambda();
  Expr* yield_expression();

  // operators.cpp
  Expr* disjunction() { return operation(Precedence::Disjunction); }
  Expr* inversion() { return operation(Precedence::Inversion); }
  Expr* bitwise_or() { return operation(Precedence::BitwiseOr); }
  Expr* operation(Precedence loosest);
  Expr* operand(Precedence loosest);
  Expr* infix_operation(const Token& first, Expr* left, Precedence precedence);
  Expr* unary_operation(KrAstUnaryOperator kind, Precedence precedence);
  Expr* boolean_operation(const Token& first, Expr* left, Precedence precedence);
  Expr* comparison(const Token& first, Expr* left);
  KrAstCompareOperator comparison_operator();

  // primaries.cpp
  Expr* primary();
  Expr* postfix(const Token& first, Expr* left);
  Expr* atom();
  Expr* name();
  Expr* constant(KrConstant value, KrSpan span);
  Expr* singleton(KrConstantKind kind);
  Expr* attribute(const Token& first, Expr* object);
  Expr* subscript(const Token& first, Expr* object);
  Expr* slice();

  // arguments.cpp
  KrAstCall arguments(bool allow_generator);
  void positional_argument(KrAstCall& call, const Token& opener, bool allow_generator);
  Expr* unpacked_argument();
  KrAstKeyword* keyword_argument();
  KrAstKeyword* unpacked_keywords();
  [[noreturn]] void reject_late_positional(const KrAstCall& call);

  // displays.cpp
  Expr* parenthesized();
  Expr* list_display();
  Expr* brace_display();
  Expr* dict_display(const Token& opener, Expr* first_key);
  Expr* dict_key();
  Expr* dict_value();
  Expr* first_element();
  Expr* collection(const Token& opener, Expr* first, KrAstExprKind kind, TokenKind closer);
  KrAstExprList remaining_elements(Expr* first, TokenKind closer);
  bool at_comprehension() const { return at(For) || at(Async); }
  KrAstComprehensionList comprehension_clauses();

  // strings.cpp
  Expr* strings();
  void add_text(Pieces& pieces, const Token& token, StringPrefix prefix, std::string_view body);
  void flush_text(Pieces& pieces);
  void format_contents(Pieces& pieces, StringPrefix prefix, bool interpolates);
  void replacement_field(Pieces& pieces, StringPrefix prefix, bool interpolates);
  Expr* field_expression(std::string_view noun);
  int32_t field_conversion(std::string_view noun);
  Expr* format_specification(StringPrefix prefix);

  // hints.cpp: each throws a SourceError if it recognizes the mistake.
  Expr* probe(Rule rule);
  void hint_adjacent_expression(const Token& first, Expr* left);
  void hint_print_statement(const Token& first);
  void hint_misplaced_assignment(const Token& first, Expr* left);
  void hint_assigned_unpacking(const Token& first, std::string_view noun);
  void hint_misplaced_not();
  void hint_statement_in_conditional();
  void hint_stray_quotes();
  void hint_alias_target(std::string_view before, std::string_view after);

  // The tokens. Nothing moves past the last, since no rule takes End or Error.
  bool at(TokenKind kind) const { return token_->kind == kind; }
  bool at_word(std::string_view word) const { return at(Name) && token_->spelling() == word; }
  const Token& peek() const { return token_ == &tokens_.back() ? *token_ : token_[1]; }
  const Token& previous() const { return token_[-1]; }
  const Token& advance() { return *token_++; }

  bool accept(TokenKind kind) {
    bool found = at(kind);
    token_ += found ? 1 : 0;
    return found;
  }

  const Token& expect(TokenKind kind) {
    if (!at(kind)) {
      mismatch();
    }
    return advance();
  }

  [[noreturn]] void mismatch();
  [[noreturn]] void fail(KrSpan span, Parts parts, KrDiagnostic kind = KR_SYNTAX_ERROR);
  // Blames the next token.
  [[noreturn]] void fail(Parts parts, KrDiagnostic kind = KR_SYNTAX_ERROR);
  // Blames the last token that any rule has looked at.
  [[noreturn]] void fail_furthest(Parts parts);

  // Runs `rule` without hints. If the tokens do not fit, goes back and returns false.
  template <typename Function>
  bool attempt(Function rule) {
    const Token* start = token_;
    bool had_hints = hints_;
    hints_ = false;
    try {
      rule();
      hints_ = had_hints;
      return true;
    } catch (const Mismatch&) {
      hints_ = had_hints;
      token_ = start;
      return false;
    }
  }

  // Runs `rule`, for a part that could have been left out. False if it was dropped in salvaging.
  template <typename Function>
  bool optional_part(Function rule) {
    const Token* start = token_;
    try {
      rule();
      return true;
    } catch (const Mismatch&) {
      if (!salvaging_) {
        throw;
      }
      token_ = start;
      return false;
    }
  }

  // From `first` to the last token taken, not counting those that only end lines and blocks.
  KrSpan span_from(const Token& first) const { return cover(first.span, previous().span); }
  KrSpan block_span_from(const Token& first) const;
  // CPython ends some errors where its tokenizer stands, just short of the end of `last`.
  static KrSpan span_into(const Token& first, const Token& last) {
    return {first.span.line, first.span.column, last.span.end_line, last.span.end_column - 1};
  }

  template <typename Node, typename Kind>
  Node* make(Kind kind, KrSpan span) {
    Node* node = arena_.make<Node>();
    node->kind = kind;
    node->span = span;
    return node;
  }
  Expr* node(KrAstExprKind kind, const Token& first) { return make<Expr>(kind, span_from(first)); }
  Stmt* node(KrAstStmtKind kind, const Token& first) {
    return make<Stmt>(kind, block_span_from(first));
  }
  Pattern* node(KrAstPatternKind kind, const Token& first) {
    return make<Pattern>(kind, span_from(first));
  }

  Host host_;
  KrCompileMode mode_;
  int32_t feature_version_;
  uint32_t initial_flags_;
  uint32_t flags_;  // with what `__future__` imports have added
  Arena arena_;
  Tokenizer tokenizer_;
  std::vector<Token> tokens_;
  const Token* token_;     // the next one
  const Token* furthest_;  // at which any rule has failed
  const Token* warned_;    // the first whose warnings are still due, should it be read twice
  const Token* reread_;    // the last from which a hint has read on with hints
  bool hints_ = false;     // off in `attempt`, so that one guess does not lead to another
  bool salvaging_ = false;
};

}  // namespace krait::parser

#include "optimizer.h"

#include "krait/compiler/ast_walk.h"
#include "syntax/nodes.h"
#include "syntax/percent_format.h"

namespace krait::codegen {
namespace {

class Optimizer {
 public:
  Optimizer(Host host, const KrCompileOptions& options, Future future)
      : host_(host),
        level_(options.optimize),
        rewrites_((options.flags & KR_OPTIMIZE_TREE) != 0),
        future_(future) {}

  void visit(AstNode node) {
    host_.check_stack();
    KrAstStmtList* body = documented_body(node);
    if (body != nullptr && level_ >= 2) {
      drop_docstring(*body);
    }
    bool has_docstring = body != nullptr && level_ < 2 && find_docstring(host_, *body) != nullptr;
    for (const AstField& field : node.variant().fields) {
      visit_field(node, field);
    }
    if (body != nullptr && !has_docstring) {
      disguise_docstring(*body);
    }
    if (rewrites_ && node.type == AstType::Expr) {
      rewrite(node.as<KrAstExpr>());
    } else if (rewrites_ && node.type == AstType::Pattern) {
      rewrite(node.as<KrAstPattern>());
    }
  }

 private:
  void visit_field(AstNode node, const AstField& field) {
    std::string_view name = field.name;
    bool is_spelled =
        future_.has_string_annotations() && (name == "annotation" || name == "returns");
    if (!layout_of(field.type).is_node() || is_spelled) {
      return;
    }
    for (size_t i = 0; i < node.slot_count(field); ++i) {
      if (AstNode child = AstNode::in(node.slot(field, i)); child.address != nullptr) {
        visit(child);
      }
    }
  }

  static KrAstStmtList* documented_body(AstNode node) {
    if (node.type == AstType::Mod) {
      auto& tree = node.as<KrAstMod>();
      return tree.kind == KR_AST_MODULE ? &tree.module.body : nullptr;
    }
    switch (node.type == AstType::Stmt ? node.as<KrAstStmt>().kind : KR_AST_PASS) {
      case KR_AST_FUNCTION_DEF:
      case KR_AST_ASYNC_FUNCTION_DEF:
        return &node.as<KrAstStmt>().function_def.body;
      case KR_AST_CLASS_DEF:
        return &node.as<KrAstStmt>().class_def.body;
      default:
        return nullptr;
    }
  }

  void drop_docstring(KrAstStmtList& body) const {
    if (find_docstring(host_, body) == nullptr) {
      return;
    }
    if (body.count > 1) {
      body = {body.items + 1, body.count - 1};
      return;
    }
    KrSpan span = body.items[0]->span;
    *body.items[0] = {KR_AST_PASS, {span.line, span.column, span.line, span.column + 4}};
  }

  // A string that has only now come to the front must not pass for a docstring.
  void disguise_docstring(const KrAstStmtList& body) const {
    if (KrAstExpr* string = find_docstring(host_, body)) {
      KrAstExprList parts = {host_.allocate<KrAstExpr*>(), 1};
      parts.items[0] = string;
      body.items[0]->expr.value = new (host_.allocate<KrAstExpr>())
          KrAstExpr{.kind = KR_AST_JOINED_STR, .span = body.items[0]->span, .joined_str = {parts}};
    }
  }

  static void make_constant(KrAstExpr& expression, KrConstant value) {
    if (value != 0) {
      expression = {.kind = KR_AST_CONSTANT, .span = expression.span, .constant = {value}};
    }
  }

  void rewrite(KrAstExpr& expression) const {
    if (is_name(&expression, "__debug__") && expression.name.ctx == KR_AST_LOAD) {
      make_constant(expression, host_.boolean(level_ == 0));
    } else if (expression.kind == KR_AST_BIN_OP) {
      if (const KrAstExpr* formatted = rewrite_percent_format(host_, &expression)) {
        expression = *formatted;
      }
    }
  }

  void rewrite(KrAstPattern& pattern) const {
    if (pattern.kind == KR_AST_MATCH_VALUE) {
      fold_number(*pattern.match_value.value);
    } else if (pattern.kind == KR_AST_MATCH_MAPPING) {
      for (KrAstExpr* key : each(pattern.match_mapping.keys)) {
        fold_number(*key);
      }
    }
  }

  // `-1` and `-1 + 2j`, in a pattern.
  void fold_number(KrAstExpr& number) const {
    if (number.kind == KR_AST_UNARY_OP && number.unary_op.op == KR_AST_USUB &&
        number.unary_op.operand->kind == KR_AST_CONSTANT) {
      make_constant(number, host_.ask<&KrCompileHost::fold_unary>(
                                KR_NEGATIVE, number.unary_op.operand->constant.value));
    } else if (number.kind == KR_AST_BIN_OP) {
      auto [real, sign, imaginary] = number.bin_op;
      fold_number(*real);
      if ((sign == KR_AST_ADD || sign == KR_AST_SUB) && real->kind == KR_AST_CONSTANT &&
          imaginary->kind == KR_AST_CONSTANT) {
        make_constant(number, host_.ask<&KrCompileHost::fold_binary>(
                                  sign == KR_AST_ADD ? KR_ADD : KR_SUBTRACT, real->constant.value,
                                  imaginary->constant.value));
      }
    }
  }

  Host host_;
  int32_t level_;
  bool rewrites_;
  Future future_;
};

}  // namespace

void optimize_tree(Host host, const KrCompileOptions& options, KrAstMod& tree) {
  Optimizer(host, options, scan_future(host, options, tree)).visit({AstType::Mod, &tree});
}

}  // namespace krait::codegen

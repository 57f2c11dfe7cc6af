// Rejects the trees that fit the schema, but that no parser would build. One walk visits all nodes;
// the rules that hold for a field of a certain name are in `field`, and the rest are by node.
#include <krait/compiler/host.h>

#include "trees/trees.h"

namespace krait {
namespace {

using compiler::each;
using Context = KrAstExprContext;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// Null for an expression that can only be loaded.
const Context* context_of(const KrAstExpr& expression) {
  switch (expression.kind) {
    case KR_AST_ATTRIBUTE:
      return &expression.attribute.ctx;
    case KR_AST_SUBSCRIPT:
      return &expression.subscript.ctx;
    case KR_AST_STARRED:
      return &expression.starred.ctx;
    case KR_AST_NAME:
      return &expression.name.ctx;
    case KR_AST_LIST:
    case KR_AST_TUPLE:
      return &expression.list.ctx;
    default:
      return nullptr;
  }
}

// The context that the expressions in a field must have.
Context context_in(AstNode node, const AstField& field, Context own) {
  const std::string_view variant = node.variant().name;
  if (is_one_of(field.name, {"target", "targets", "optional_vars", "name"})) {
    return variant == "Delete" ? KR_AST_DEL : KR_AST_STORE;
  }
  return is_one_of(variant, {"List", "Tuple", "Starred"}) ? own : KR_AST_LOAD;
}

bool is_literal_of(const KrAstExpr& expression, bool (*test)(Value)) {
  return expression.kind == KR_AST_CONSTANT && test(Value::from_bits(expression.constant.value));
}

bool is_real(Value value) {
  return value.is_exact_int() || value.is_exact_float();
}

bool is_imaginary(Value value) {
  return value.has_kind(KR_KIND_COMPLEX);
}

bool is_singleton(Value value) {
  return value.is_none() || value.is_bool();
}

bool is_negated(const KrAstExpr& expression, bool (*test)(Value)) {
  return expression.kind == KR_AST_UNARY_OP && expression.unary_op.op == KR_AST_USUB &&
         is_literal_of(*expression.unary_op.operand, test);
}

bool is_complex_literal(const KrAstExpr& expression) {
  const auto& [real, sign, imaginary] = expression.bin_op;
  return expression.kind == KR_AST_BIN_OP && (sign == KR_AST_ADD || sign == KR_AST_SUB) &&
         (is_literal_of(*real, is_real) || is_negated(*real, is_real)) &&
         is_literal_of(*imaginary, is_imaginary);
}

class Validator {
 public:
  explicit Validator(Thread& thread) : thread_(thread) {}

  Status visit(AstNode node, Context context) {
    KR_TRY(check_stack(thread_, " during compilation"));
    KR_TRY(layout_of(node.type).is_located ? position(node.span()) : Ok);
    KR_TRY(before_fields(node, context));
    // A comprehension's clauses are its last field, but run first.
    std::span<const AstField> fields = node.variant().fields;
    if (!fields.empty() && fields.back().type == AstType::Comprehension) {
      KR_TRY(field(node, fields.back(), context));
      fields = fields.first(fields.size() - 1);
    }
    for (const AstField& each : fields) {
      KR_TRY(field(node, each, context));
    }
    return after_fields(node);
  }

 private:
  Status require(bool condition, const char* message, KrBuiltinException type = ValueError) {
    return condition ? Ok : raise(thread_, type, "{}", message);
  }

  Status position(KrSpan span) {
    const auto [line, column, end_line, end_column] = span;
    if (line > end_line) {
      return raise(thread_, ValueError, "AST node line range ({}, {}) is not valid", line,
                   end_line);
    }
    if ((line < 0 && end_line != line) || (column < 0 && column != end_column)) {
      return raise(thread_, ValueError,
                   "AST node column range ({}, {}) for line range ({}, {}) is not valid", column,
                   end_column, line, end_line);
    }
    if (line == end_line && column > end_column) {
      return raise(thread_, ValueError, "line {}, column {}-{} is not a valid range", line, column,
                   end_column);
    }
    return Ok;
  }

  Status field(AstNode node, const AstField& field, Context own) {
    const size_t count = node.slot_count(field);
    if (count == 0) {
      return check_empty(node, field);
    }
    if (!layout_of(field.type).is_node() && field.type != AstType::Identifier) {
      return Ok;
    }
    const Context context = field.type == AstType::Expr ? context_in(node, field, own) : own;
    for (size_t i = 0; i < count; ++i) {
      const AstSlot slot = node.slot(field, i);
      if (slot.as<void*>() == nullptr) {
        KR_TRY(field.is_optional ? Ok : reject_gap(field.type));
      } else if (field.type == AstType::Identifier) {
        KR_TRY(identifier(node, view_of(slot.as<KrText>())));
      } else {
        KR_TRY(field.type == AstType::Pattern ? star(node, *slot.as<KrAstPattern*>()) : Ok);
        KR_TRY(visit(AstNode::in(slot), context));
      }
    }
    return Ok;
  }

  Status check_empty(AstNode node, const AstField& field) {
    const std::string_view name = field.name;
    const bool must_have_items = node.type != AstType::Mod &&
                                 is_one_of(name, {"body", "targets", "items", "cases", "names"});
    if (must_have_items) {
      return raise(thread_, ValueError, "empty {} on {}", name, node.variant().name);
    }
    KR_TRY(require(name != "generators", "comprehension with no generators"));
    if (name == "handlers") {
      const KrAstTry& statement = node.as<KrAstStmt>().try_;
      if (statement.finalbody.count == 0 || statement.orelse.count != 0) {
        return raise(thread_, ValueError,
                     statement.finalbody.count == 0 ? "{} has neither except handlers nor finalbody"
                                                    : "{} has orelse but no except handlers",
                     node.variant().name);
      }
    }
    return Ok;
  }

  Error reject_gap(AstType type) {
    const char* noun = type == AstType::Stmt   ? "statement"
                       : type == AstType::Expr ? "expression"
                                               : layout_of(type).name;
    return raise(thread_, ValueError, "None disallowed in {} list", noun);
  }

  Status identifier(AstNode owner, std::string_view name) {
    const bool is_variable =
        owner.type == AstType::Pattern || owner.type == AstType::TypeParam ||
        (owner.type == AstType::Expr && owner.as<KrAstExpr>().kind == KR_AST_NAME);
    if (is_variable && is_one_of(name, {"None", "True", "False"})) {
      return raise(thread_, ValueError, "identifier field can't represent '{}' constant", name);
    }
    const bool captures =
        owner.type == AstType::Pattern && owner.as<KrAstPattern>().kind != KR_AST_MATCH_CLASS;
    return require(!captures || name != "_", "can't capture name '_' in patterns");
  }

  Status star(AstNode owner, const KrAstPattern& pattern) {
    const bool is_in_sequence =
        owner.type == AstType::Pattern && owner.as<KrAstPattern>().kind == KR_AST_MATCH_SEQUENCE;
    return require(pattern.kind != KR_AST_MATCH_STAR || is_in_sequence, "can't use MatchStar here");
  }

  Status before_fields(AstNode node, Context context) {
    switch (node.type) {
      case AstType::Stmt:
        return statement(node.as<KrAstStmt>());
      case AstType::Expr:
        KR_TRY(in_context(node.as<KrAstExpr>(), context));
        return expression(node.as<KrAstExpr>());
      case AstType::Pattern:
        return pattern(node.as<KrAstPattern>());
      default:
        return Ok;
    }
  }

  Status after_fields(AstNode node) {
    switch (node.type) {
      case AstType::Pattern:
        return pattern_parts(node.as<KrAstPattern>());
      case AstType::Arguments: {
        const auto& all = node.as<KrAstArguments>();
        KR_TRY(require(all.defaults.count <= all.posonlyargs.count + all.args.count,
                       "more positional defaults than args on arguments"));
        return require(all.kw_defaults.count == all.kwonlyargs.count,
                       "length of kwonlyargs is not the same as kw_defaults on arguments");
      }
      default:
        return Ok;
    }
  }

  Status statement(const KrAstStmt& self) {
    switch (self.kind) {
      case KR_AST_ANN_ASSIGN:
        return require(self.ann_assign.simple == 0 || self.ann_assign.target->kind == KR_AST_NAME,
                       "AnnAssign with simple non-Name target", TypeError);
      case KR_AST_TYPE_ALIAS:
        return require(self.type_alias.name->kind == KR_AST_NAME, "TypeAlias with non-Name name",
                       TypeError);
      case KR_AST_RAISE:
        return require(self.raise.exc != nullptr || self.raise.cause == nullptr,
                       "Raise with cause but no exception");
      case KR_AST_IMPORT_FROM:
        return require(self.import_from.level >= 0, "Negative ImportFrom level");
      default:
        return Ok;
    }
  }

  Status in_context(const KrAstExpr& self, Context wanted) {
    const auto name = [](Context context) {
      return layout_of(AstType::ExprContext).variants[context - 1].name;
    };
    const Context* own = context_of(self);
    if (own == nullptr && wanted != KR_AST_LOAD) {
      return raise(thread_, ValueError, "expression which can't be assigned to in {} context",
                   name(wanted));
    }
    if (own != nullptr && *own != wanted) {
      return raise(thread_, ValueError, "expression must have {} context but has {} instead",
                   name(wanted), name(*own));
    }
    return Ok;
  }

  Status expression(const KrAstExpr& self) {
    switch (self.kind) {
      case KR_AST_BOOL_OP:
        return require(self.bool_op.values.count >= 2, "BoolOp with less than 2 values");
      case KR_AST_DICT:
        return require(self.dict.keys.count == self.dict.values.count,
                       "Dict doesn't have the same number of keys as values");
      case KR_AST_COMPARE:
        KR_TRY(require(self.compare.comparators.count > 0, "Compare with no comparators"));
        return require(self.compare.comparators.count == self.compare.ops.count,
                       "Compare has a different number of comparators and operands");
      case KR_AST_NAMED_EXPR:
        KR_TRY(require(self.named_expr.target->kind == KR_AST_NAME,
                       "NamedExpr target must be a Name", TypeError));
        self.named_expr.target->name.ctx = KR_AST_STORE;  // whatever it says
        return Ok;
      default:
        return Ok;
    }
  }

  Status pattern(const KrAstPattern& self) {
    switch (self.kind) {
      case KR_AST_MATCH_SINGLETON:
        return require(is_singleton(Value::from_bits(self.match_singleton.value)),
                       "MatchSingleton can only contain None, True and False");
      case KR_AST_MATCH_MAPPING:
        return require(self.match_mapping.keys.count == self.match_mapping.patterns.count,
                       "MatchMapping doesn't have the same number of keys as patterns");
      case KR_AST_MATCH_CLASS: {
        KR_TRY(
            require(self.match_class.kwd_attrs.count == self.match_class.kwd_patterns.count,
                    "MatchClass doesn't have the same number of keyword attributes as patterns"));
        const KrAstExpr* type = self.match_class.cls;
        while (type->kind == KR_AST_ATTRIBUTE) {
          type = type->attribute.value;
        }
        return require(type->kind == KR_AST_NAME,
                       "MatchClass cls field can only contain Name or Attribute nodes.");
      }
      case KR_AST_MATCH_AS:
        return require(self.match_as.pattern == nullptr || self.match_as.name.data != nullptr,
                       "MatchAs must specify a target name if a pattern is given");
      case KR_AST_MATCH_OR:
        return require(self.match_or.patterns.count >= 2, "MatchOr requires at least 2 patterns");
      default:
        return Ok;
    }
  }

  // The expressions in a pattern, once they are known to be sound.
  Status pattern_parts(const KrAstPattern& self) {
    if (self.kind == KR_AST_MATCH_MAPPING) {
      for (const KrAstExpr* key : each(self.match_mapping.keys)) {
        KR_TRY(is_literal_of(*key, is_singleton) ? Ok : pattern_value(*key));
      }
    }
    return self.kind == KR_AST_MATCH_VALUE ? pattern_value(*self.match_value.value) : Ok;
  }

  Status pattern_value(const KrAstExpr& self) {
    if (self.kind == KR_AST_CONSTANT) {
      const Value value = Value::from_bits(self.constant.value);
      return require(is_real(value) || is_imaginary(value) || value.is_str() || value.is_bytes(),
                     "unexpected constant inside of a literal pattern");
    }
    // The code generator has a better message for a string with fields.
    return require(self.kind == KR_AST_ATTRIBUTE || self.kind == KR_AST_JOINED_STR ||
                       self.kind == KR_AST_TEMPLATE_STR || is_negated(self, is_real) ||
                       is_negated(self, is_imaginary) || is_complex_literal(self),
                   "patterns may only match literals and attribute lookups");
  }

  Thread& thread_;
};

}  // namespace

Status validate_tree(Thread& thread, KrAstMod& tree) {
  return Validator(thread).visit({AstType::Mod, &tree}, KR_AST_LOAD);
}

}  // namespace krait

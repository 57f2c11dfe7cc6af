// SyntaxWarnings about literals that cannot be meant as they are written.
#include "syntax/nodes.h"

namespace krait::codegen {
namespace {

// The name of the type of `expression` if its form gives it away, or else empty.
Name evident_type(Host host, Expr expression) {
  constexpr Name kConstantTypes[] = {"NoneType",  "bool",    "bool", "ellipsis", "int",
                                     "float",     "complex", "str",  "bytes",    "tuple",
                                     "frozenset", "slice",   "code"};
  switch (expression->kind) {
    case KR_AST_CONSTANT:
      return kConstantTypes[host.kind_of(expression->constant.value)];
    case KR_AST_NAME:
      return is_constant(expression) ? "bool" : "";
    case KR_AST_TUPLE:
      return "tuple";
    case KR_AST_LIST:
    case KR_AST_LIST_COMP:
      return "list";
    case KR_AST_DICT:
    case KR_AST_DICT_COMP:
      return "dict";
    case KR_AST_SET:
    case KR_AST_SET_COMP:
      return "set";
    case KR_AST_GENERATOR_EXP:
      return "generator";
    case KR_AST_LAMBDA:
      return "function";
    case KR_AST_JOINED_STR:
    case KR_AST_FORMATTED_VALUE:
      return "str";
    case KR_AST_TEMPLATE_STR:
    case KR_AST_INTERPOLATION:
      return "string.templatelib.Template";
    default:
      return {};
  }
}

// Whether `expression` is a literal whose identity is an accident.
bool has_no_fixed_identity(Host host, Expr expression) {
  if (expression->kind == KR_AST_TUPLE) {
    Exprs items = each(expression->tuple.elts);
    return std::all_of(items.begin(), items.end(), is_constant);
  }
  return expression->kind == KR_AST_CONSTANT &&
         host.kind_of(expression->constant.value) > KR_CONSTANT_ELLIPSIS;
}

constexpr std::string_view kHint = "; perhaps you missed a comma?";

}  // namespace

void Generator::check_callee(Expr callee) {
  Name type = evident_type(host_, callee);
  if (!type.empty() && callee->kind != KR_AST_LAMBDA) {
    warn(callee->span, {"'", type, "' object is not callable", kHint});
  }
}

void Generator::check_subscript(Expr container, Expr index) {
  Name type = evident_type(host_, container);
  if (type.empty() || type == "dict") {
    return;
  }
  if (type != "str" && type != "bytes" && type != "tuple" && type != "list") {
    return warn(container->span, {"'", type, "' object is not subscriptable", kHint});
  }
  Name index_type = evident_type(host_, index);
  if (!index_type.empty() && index_type != "int" && index_type != "bool" && index_type != "slice") {
    warn(container->span, {type, " indices must be integers or slices, not ", index_type, kHint});
  }
}

void Generator::check_identity_test(Expr comparison) {
  const KrAstCompare& chain = comparison->compare;
  for (size_t i = 0; i < chain.ops.count; ++i) {
    bool is_negated = chain.ops.items[i] == KR_AST_IS_NOT;
    if (!is_negated && chain.ops.items[i] != KR_AST_IS) {
      continue;
    }
    for (Expr side :
         {i == 0 ? chain.left : chain.comparators.items[i - 1], chain.comparators.items[i]}) {
      if (has_no_fixed_identity(host_, side)) {
        return warn(comparison->span,
                    {is_negated ? "\"is not\"" : "\"is\"", " with '", evident_type(host_, side),
                     "' literal. Did you mean ", is_negated ? "\"!=\"?" : "\"==\"?"});
      }
    }
  }
}

}  // namespace krait::codegen

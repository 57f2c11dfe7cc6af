#include "syntax/unparser.h"

#include "syntax/nodes.h"

namespace krait::codegen {
namespace {

// An expression gets parentheses where its place asks for a higher precedence than it has.
enum Precedence {
  kTuple,
  kTest,
  kOr,
  kAnd,
  kNot,
  kComparison,
  kBitOr,
  kBitXor,
  kBitAnd,
  kShift,
  kSum,
  kProduct,
  kFactor,
  kPower,
  kAwait,
  kAtom,
  kNeverBare = -1,
};

struct Operator {
  std::string_view spelling;
  Precedence precedence;
};

constexpr Operator kBinary[] = {
    {" + ", kSum},     {" - ", kSum},    {" * ", kProduct}, {" @ ", kProduct}, {" / ", kProduct},
    {" % ", kProduct}, {" ** ", kPower}, {" << ", kShift},  {" >> ", kShift},  {" | ", kBitOr},
    {" ^ ", kBitXor},  {" & ", kBitAnd}, {" // ", kProduct}};
constexpr Operator kUnary[] = {{"~", kFactor}, {"not ", kNot}, {"+", kFactor}, {"-", kFactor}};
constexpr std::string_view kComparisons[] = {" == ", " != ", " < ",      " <= ", " > ",
                                             " >= ", " is ", " is not ", " in ", " not in "};

Precedence precedence_of(Expr expression) {
  switch (expression->kind) {
    case KR_AST_BOOL_OP:
      return expression->bool_op.op == KR_AST_AND ? kAnd : kOr;
    case KR_AST_BIN_OP:
      return kBinary[expression->bin_op.op - KR_AST_ADD].precedence;
    case KR_AST_UNARY_OP:
      return kUnary[expression->unary_op.op - KR_AST_INVERT].precedence;
    case KR_AST_LAMBDA:
    case KR_AST_IF_EXP:
      return kTest;
    case KR_AST_COMPARE:
      return kComparison;
    case KR_AST_AWAIT:
      return kAwait;
    case KR_AST_NAMED_EXPR:
      return kTuple;
    case KR_AST_TUPLE:
      return expression->tuple.elts.count == 0 ? kNeverBare : kTuple;
    case KR_AST_GENERATOR_EXP:
    case KR_AST_YIELD:
    case KR_AST_YIELD_FROM:
      return kNeverBare;
    default:
      return kAtom;
  }
}

class Unparser {
 public:
  explicit Unparser(Host host) : host_(host) {}

  std::string take() { return std::move(output_); }

  // Writes `prefix` and then `expression`, unless that is missing.
  void write(std::string_view prefix, Expr expression, int place = kTest) {
    if (expression == nullptr) {
      return;
    }
    host_.check_stack();
    bool is_wrapped = place > precedence_of(expression);
    output_ += prefix;
    output_ += is_wrapped ? "(" : "";
    write_bare(expression);
    output_ += is_wrapped ? ")" : "";
  }

 private:
  // Gives nothing the first time, and a comma after that.
  struct Commas {
    std::string_view next;
    std::string_view operator()() { return std::exchange(next, ", "); }
  };

  void write_all(Exprs items, std::string_view separator = ", ", int place = kTest) {
    for (size_t i = 0; i < items.size(); ++i) {
      write(i == 0 ? "" : separator, items[i], place);
    }
  }

  void write_bare(Expr expression) {
    int own = precedence_of(expression);
    switch (expression->kind) {
      case KR_AST_NAME:
        output_ += view(expression->name.id);
        return;
      case KR_AST_CONSTANT:
        output_ += view(expression->constant.kind);
        return write_constant(expression->constant.value);
      case KR_AST_BOOL_OP:
        return write_all(each(expression->bool_op.values), own == kAnd ? " and " : " or ", own + 1);
      case KR_AST_BIN_OP:
        write("", expression->bin_op.left, own == kPower ? own + 1 : own);
        return write(kBinary[expression->bin_op.op - KR_AST_ADD].spelling, expression->bin_op.right,
                     own == kPower ? own : own + 1);
      case KR_AST_UNARY_OP:
        return write(kUnary[expression->unary_op.op - KR_AST_INVERT].spelling,
                     expression->unary_op.operand, own);
      case KR_AST_COMPARE:
        write("", expression->compare.left, own + 1);
        for (size_t i = 0; i < expression->compare.ops.count; ++i) {
          write(kComparisons[expression->compare.ops.items[i] - KR_AST_EQ],
                expression->compare.comparators.items[i], own + 1);
        }
        return;
      case KR_AST_IF_EXP:
        write("", expression->if_exp.body, own + 1);
        write(" if ", expression->if_exp.test, own + 1);
        return write(" else ", expression->if_exp.orelse);
      case KR_AST_NAMED_EXPR:
        write("", expression->named_expr.target, kAtom);
        return write(" := ", expression->named_expr.value, kAtom);
      case KR_AST_LAMBDA:
        return write_lambda(expression->lambda);
      case KR_AST_AWAIT:
        return write("await ", expression->await.value, kAtom);
      case KR_AST_YIELD:
        output_ += "yield";
        return write(" ", expression->yield.value);
      case KR_AST_YIELD_FROM:
        return write("yield from ", expression->yield_from.value);
      case KR_AST_STARRED:
        return write("*", expression->starred.value, kBitOr);
      case KR_AST_ATTRIBUTE:
        return write_attribute(expression->attribute);
      case KR_AST_SUBSCRIPT:
        write("", expression->subscript.value, kAtom);
        write("[", expression->subscript.slice, kTuple);
        output_ += "]";
        return;
      case KR_AST_SLICE:
        write("", expression->slice.lower);
        output_ += ":";
        write("", expression->slice.upper);
        return write(":", expression->slice.step);
      case KR_AST_CALL:
        return write_call(expression->call);
      case KR_AST_TUPLE:
        write_all(each(expression->tuple.elts));
        output_ += expression->tuple.elts.count == 1 ? "," : "";
        return;
      case KR_AST_GENERATOR_EXP:
        write("", expression->generator_exp.elt);
        return write_clauses(expression->generator_exp.generators);
      case KR_AST_JOINED_STR:
      case KR_AST_TEMPLATE_STR:
        return write_formatted_string(expression);
      case KR_AST_FORMATTED_VALUE:
      case KR_AST_INTERPOLATION:
        return write_string_part(expression);
      default:
        return write_display(expression);
    }
  }

  void write_display(Expr expression) {
    bool is_list = expression->kind == KR_AST_LIST || expression->kind == KR_AST_LIST_COMP;
    output_ += is_list ? "[" : "{";
    if (expression->kind == KR_AST_LIST) {
      write_all(each(expression->list.elts));
    } else if (expression->kind == KR_AST_SET) {
      output_ += expression->set.elts.count == 0 ? "*()" : "";
      write_all(each(expression->set.elts));
    } else if (expression->kind == KR_AST_DICT) {
      Commas commas;
      for (size_t i = 0; i < expression->dict.keys.count; ++i) {
        Expr key = expression->dict.keys.items[i];
        output_ += commas();
        write("", key);
        write(key == nullptr ? "**" : ": ", expression->dict.values.items[i],
              key == nullptr ? kBitOr : kTest);
      }
    } else if (expression->kind == KR_AST_DICT_COMP) {
      write("", expression->dict_comp.key);
      write(": ", expression->dict_comp.value);
      write_clauses(expression->dict_comp.generators);
    } else {
      write("", expression->list_comp.elt);
      write_clauses(expression->list_comp.generators);
    }
    output_ += is_list ? "]" : "}";
  }

  void write_clauses(const KrAstComprehensionList& clauses) {
    for (const KrAstComprehension* clause : each(clauses)) {
      write(clause->is_async != 0 ? " async for " : " for ", clause->target, kTuple);
      write(" in ", clause->iter, kTest + 1);
      for (Expr condition : each(clause->ifs)) {
        write(" if ", condition, kTest + 1);
      }
    }
  }

  void write_constant(KrConstant value) {
    KrConstantKind kind = host_.kind_of(value);
    std::string spelling(kind == KR_CONSTANT_ELLIPSIS ? "..." : host_.repr(value));
    if (kind == KR_CONSTANT_FLOAT || kind == KR_CONSTANT_COMPLEX) {
      // Infinity has no literal, but this one overflows to it.
      for (size_t at = 0; (at = spelling.find("inf", at)) != std::string::npos;) {
        spelling.replace(at, 3, "1e309");
      }
    }
    output_ += spelling;
  }

  void write_attribute(const KrAstAttribute& attribute) {
    Expr owner = attribute.value;
    bool is_int =
        owner->kind == KR_AST_CONSTANT && host_.kind_of(owner->constant.value) == KR_CONSTANT_INT;
    write("", owner, kAtom);
    output_ += is_int ? " ." : ".";
    output_ += view(attribute.attr);
  }

  void write_call(const KrAstCall& call) {
    write("", call.func, kAtom);
    if (call.args.count == 1 && call.keywords.count == 0 &&
        call.args.items[0]->kind == KR_AST_GENERATOR_EXP) {
      return write("", call.args.items[0]);
    }
    Commas commas;
    output_ += "(";
    for (Expr argument : each(call.args)) {
      write(commas(), argument);
    }
    for (const KrAstKeyword* keyword : each(call.keywords)) {
      output_ += commas();
      output_ += view(keyword->arg);
      write(keyword->arg.data == nullptr ? "**" : "=", keyword->value);
    }
    output_ += ")";
  }

  void write_lambda(const KrAstLambda& lambda) {
    const KrAstArguments& arguments = *lambda.args;
    size_t only_count = arguments.posonlyargs.count;
    size_t count = only_count + arguments.args.count;
    Commas commas;
    auto write_parameter = [&](std::string_view stars, const KrAstArg* parameter, Expr fallback) {
      output_ += join({commas(), stars, parameter == nullptr ? "" : view(parameter->arg)});
      write("=", fallback);
    };

    output_ += count == 0 ? "lambda" : "lambda ";
    for (size_t i = 0; i < count; ++i) {
      size_t from_end = count - i;
      write_parameter(
          "",
          i < only_count ? arguments.posonlyargs.items[i] : arguments.args.items[i - only_count],
          from_end > arguments.defaults.count
              ? nullptr
              : arguments.defaults.items[arguments.defaults.count - from_end]);
      output_ += i + 1 == only_count ? ", /" : "";
    }
    if (arguments.vararg != nullptr || arguments.kwonlyargs.count != 0) {
      write_parameter("*", arguments.vararg, nullptr);
    }
    for (size_t i = 0; i < arguments.kwonlyargs.count; ++i) {
      write_parameter("", arguments.kwonlyargs.items[i], arguments.kw_defaults.items[i]);
    }
    if (arguments.kwarg != nullptr) {
      write_parameter("**", arguments.kwarg, nullptr);
    }
    write(": ", lambda.body);
  }

  void write_formatted_string(Expr expression) {
    Unparser body(host_);
    body.write_string_part(expression);
    output_ += expression->kind == KR_AST_JOINED_STR ? "f" : "t";
    output_ += host_.repr(host_.str(body.take()));
  }

  void write_string_part(Expr part) {
    host_.check_stack();
    if (part->kind == KR_AST_JOINED_STR || part->kind == KR_AST_TEMPLATE_STR) {
      for (Expr inner : each(part->joined_str.values)) {
        write_string_part(inner);
      }
    } else if (part->kind == KR_AST_FORMATTED_VALUE) {
      const KrAstFormattedValue& field = part->formatted_value;
      Unparser value(host_);
      value.write("", field.value, kTest + 1);
      write_field(value.take(), field.conversion, field.format_spec);
    } else if (part->kind == KR_AST_INTERPOLATION) {
      const KrAstInterpolation& field = part->interpolation;
      write_field(text_of(field.str, part), field.conversion, field.format_spec);
    } else {
      for (char byte : text_of(part->kind == KR_AST_CONSTANT ? part->constant.value : 0, part)) {
        output_.append(byte == '{' || byte == '}' ? 2 : 1, byte);
      }
    }
  }

  std::string_view text_of(KrConstant value, Expr part) const {
    if (value == 0 || host_.kind_of(value) != KR_CONSTANT_STR) {
      host_.fail(KR_INVALID_TREE, "unknown expression kind inside f-string or t-string",
                 part->span);
    }
    return host_.text_of(value);
  }

  void write_field(std::string_view value, int conversion, Expr format_spec) {
    output_ += value.starts_with('{') ? "{ " : "{";
    output_ += value;
    if (conversion >= 0) {
      output_ += {'!', static_cast<char>(conversion)};
    }
    if (format_spec != nullptr) {
      output_ += ":";
      write_string_part(format_spec);
    }
    output_ += "}";
  }

  Host host_;
  std::string output_;
};

}  // namespace

std::string unparse(Host host, const KrAstExpr* expression) {
  Unparser unparser(host);
  unparser.write("", expression);
  return unparser.take();
}

}  // namespace krait::codegen

#include "syntax/percent_format.h"

#include "syntax/nodes.h"

namespace krait::codegen {
namespace {

constexpr int kMostDigits = 2;

struct Directive {
  char conversion;
  std::string format_spec;
};

bool take(std::string_view& rest, char wanted) {
  bool is_there = rest.starts_with(wanted);
  rest.remove_prefix(is_there ? 1 : 0);
  return is_there;
}

// -1 if there is no digit.
int take_number(std::string_view& rest) {
  int number = -1;
  for (int i = 0; i < kMostDigits && !rest.empty() && rest[0] >= '0' && rest[0] <= '9'; ++i) {
    number = std::max(number, 0) * 10 + (rest[0] - '0');
    rest.remove_prefix(1);
  }
  return number;
}

// The text up to the next directive, which is left in `rest`.
std::string take_literal(std::string_view& rest) {
  std::string literal;
  while (!rest.empty() && (rest[0] != '%' || rest.starts_with("%%"))) {
    literal.push_back(rest[0]);
    rest.remove_prefix(rest[0] == '%' ? 2 : 1);
  }
  return literal;
}

std::optional<Directive> take_directive(std::string_view& rest) {
  std::string_view flags = rest.substr(0, rest.find_first_not_of("-+ #0"));
  rest.remove_prefix(flags.size());
  int width = take_number(rest);
  int precision = take(rest, '.') ? std::max(take_number(rest), 0) : -1;
  if (rest.empty() || (rest[0] != 's' && rest[0] != 'r' && rest[0] != 'a')) {
    return std::nullopt;
  }
  Directive directive = {rest[0]};
  rest.remove_prefix(1);
  if (width > 0) {
    bool pads_left = flags.find('-') == std::string_view::npos;
    directive.format_spec = (pads_left ? ">" : "") + std::to_string(width);
  }
  if (precision >= 0) {
    directive.format_spec += "." + std::to_string(precision);
  }
  return directive;
}

KrAstExpr* make_node(Host host, const KrAstExpr& node) {
  return new (host.allocate<KrAstExpr>()) KrAstExpr(node);
}

KrAstExpr* make_literal(Host host, std::string_view value) {
  return make_node(host, {.kind = KR_AST_CONSTANT, .span = kNoSpan, .constant = {host.str(value)}});
}

}  // namespace

const KrAstExpr* rewrite_percent_format(Host host, const KrAstExpr* operation) {
  const auto& [format, kind, values] = operation->bin_op;
  if (kind != KR_AST_MOD || format->kind != KR_AST_CONSTANT || values->kind != KR_AST_TUPLE ||
      host.kind_of(format->constant.value) != KR_CONSTANT_STR ||
      has_starred(each(values->tuple.elts))) {
    return nullptr;
  }
  std::string_view rest = host.text_of(format->constant.value);
  KrAstExprList parts = {host.allocate<KrAstExpr*>(2 * values->tuple.elts.count + 1), 0};
  auto add_literal = [&] {
    if (std::string literal = take_literal(rest); !literal.empty()) {
      parts.items[parts.count++] = make_literal(host, literal);
    }
  };

  add_literal();
  for (KrAstExpr* value : each(values->tuple.elts)) {
    std::optional<Directive> directive = take(rest, '%') ? take_directive(rest) : std::nullopt;
    if (!directive) {
      return nullptr;
    }
    const std::string& spec = directive->format_spec;
    KrAstFormattedValue field = {value, directive->conversion,
                                 spec.empty() ? nullptr : make_literal(host, spec)};
    parts.items[parts.count++] = make_node(
        host, {.kind = KR_AST_FORMATTED_VALUE, .span = value->span, .formatted_value = field});
    add_literal();
  }
  if (!rest.empty()) {
    return nullptr;
  }
  return make_node(host,
                   {.kind = KR_AST_JOINED_STR, .span = operation->span, .joined_str = {parts}});
}

}  // namespace krait::codegen

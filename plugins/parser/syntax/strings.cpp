// Adjacent string literals, and the replacement fields of f-strings and t-strings.
#include "literals/literals.h"
#include "syntax/parser.h"

namespace krait::parser {

namespace {

constexpr int32_t kNoConversion = -1;

// The source between two tokens, without its comments.
std::string source_between(const Token* before, const Token* after) {
  std::string source;
  for (const Token* token = before; token != after; ++token) {
    bool in_comment = false;
    for (char character : std::string_view(token->end(), token[1].start)) {
      in_comment = character == '#' || (in_comment && character != '\n');
      if (!in_comment) {
        source += character;
      }
    }
    if (token + 1 != after) {
      source += token[1].spelling();
    }
  }
  return source;
}

}  // namespace

// The values of a string so far. Neighbouring texts gather here to become one constant.
struct Parser::Pieces {
  KrAstExprList values = {};
  std::string text;
  KrSpan span = kNoSpan;  // of `text`, once any literal has added to it
  KrText kind = {};
  std::optional<SourceError> bad_escape;  // in an f-string, it waits for the closing quotes

  void extend(KrSpan added) { span = span.line < 0 ? added : cover(span, added); }
};

Expr* Parser::strings() {
  const Token& first = *token_;
  StringPrefix leading = split_string(first).prefix;
  Pieces pieces;
  bool has_fields = false;
  bool mixes_bytes = false;
  for (const Token* last = nullptr; at(String) || at(FormatStart);) {
    const Token& token = advance();
    auto [prefix, body] = split_string(token);
    if (token.kind == String) {
      if (prefix.is_unicode && pieces.span.line < 0 && *token.start == 'u') {
        pieces.kind = text("u");
      }
      add_text(pieces, token, prefix, body);
    } else {
      has_fields = true;
      format_contents(pieces, prefix, prefix.is_template);
      expect(FormatEnd);
      if (pieces.bad_escape) {
        fail(previous().span, {pieces.bad_escape->message});
      }
    }
    if (prefix.is_template != leading.is_template) {
      fail(span_from(*last), {"cannot mix t-string literals with string or bytes literals"});
    }
    mixes_bytes |= prefix.is_bytes != leading.is_bytes;
    last = &token;
  }
  if (mixes_bytes) {
    fail({"cannot mix bytes and nonbytes literals"});
  }
  if (leading.is_template) {
    require_version(14, "t-strings are");
  }

  if (has_fields) {
    flush_text(pieces);
    Expr* result = node(leading.is_template ? KR_AST_TEMPLATE_STR : KR_AST_JOINED_STR, first);
    result->joined_str.values = pieces.values;
    return result;
  }
  Expr* result = node(KR_AST_CONSTANT, first);
  result->constant.kind = pieces.kind;
  result->constant.value = leading.is_bytes
                               ? host_.require<&KrCompileHost::make_bytes>(text(pieces.text))
                               : host_.str(pieces.text);
  return result;
}

void Parser::add_text(Pieces& pieces, const Token& token, StringPrefix prefix,
                      std::string_view body) {
  size_t size_before = pieces.text.size();
  append_string_value(host_, token, {prefix, body}, &token >= warned_, pieces.text);
  warned_ = std::max(warned_, &token + 1);
  if (token.kind == String || pieces.text.size() != size_before) {
    pieces.extend(token.span);
  }
}

void Parser::flush_text(Pieces& pieces) {
  if (!pieces.text.empty()) {
    Expr* value = constant(host_.str(pieces.text), pieces.span);
    value->constant.kind = pieces.kind;
    arena_.append(pieces.values, value);
  }
  pieces.text.clear();
  pieces.span = kNoSpan;
  pieces.kind = {};
}

// `interpolates` is for the outermost fields of a t-string.
void Parser::format_contents(Pieces& pieces, StringPrefix prefix, bool interpolates) {
  while (at(FormatText) || at(LeftBrace)) {
    if (at(LeftBrace)) {
      replacement_field(pieces, prefix, interpolates);
    } else {
      const Token& token = advance();
      try {
        add_text(pieces, token, prefix, token.spelling());
      } catch (const SourceError& error) {
        pieces.bad_escape = pieces.bad_escape.value_or(error);
      }
    }
  }
}

void Parser::replacement_field(Pieces& pieces, StringPrefix prefix, bool interpolates) {
  std::string_view noun = prefix.noun();
  const Token& opener = advance();
  Expr* value = field_expression(noun);
  const Token* after_value = token_;

  bool shows_source = accept(Equal);
  if (!at(Exclamation) && !at(Colon) && !at(RightBrace)) {
    fail({noun, ": expecting ", shows_source ? "" : "'=', or ", "'!', or ':', or '}'"});
  }
  if (shows_source) {
    pieces.text += source_between(&opener, token_);
    pieces.extend(
        {opener.span.line, opener.span.end_column, token_->span.line, token_->span.column});
  }
  flush_text(pieces);

  int32_t conversion = at(Exclamation) ? field_conversion(noun) : kNoConversion;
  Expr* specification = at(Colon) ? format_specification(prefix) : nullptr;
  if (!accept(RightBrace)) {
    fail({noun, ": expecting ", specification != nullptr ? "'}', or format specs" : "':' or '}'"});
  }
  if (shows_source && conversion == kNoConversion && specification == nullptr) {
    conversion = 'r';
  }

  Expr* field = node(interpolates ? KR_AST_INTERPOLATION : KR_AST_FORMATTED_VALUE, opener);
  if (interpolates) {
    std::string source = source_between(&opener, after_value);
    field->interpolation = {value, host_.str(source), conversion, specification};
  } else {
    field->formatted_value = {value, conversion, specification};
  }
  arena_.append(pieces.values, field);
}

Expr* Parser::field_expression(std::string_view noun) {
  if (at(Equal) || at(Exclamation) || at(Colon) || at(RightBrace)) {
    fail({noun, ": valid expression required before '", token_->spelling(), "'"});
  }
  Expr* value = nullptr;
  if (!optional_part([&] { value = assigned_value(); })) {
    fail({noun, ": expecting a valid expression after '{'"});
  }
  return value;
}

int32_t Parser::field_conversion(std::string_view noun) {
  const Token& mark = advance();
  if (at(Colon) || at(RightBrace)) {
    fail({noun, ": missing conversion character"});
  }
  if (!at(Name)) {
    fail({noun, ": invalid conversion character"});
  }
  std::string_view letter = view(identifier());
  if (previous().start != mark.end()) {
    fail(span_from(mark), {noun, ": conversion type must come right after the exclamation mark"});
  }
  if (letter != "s" && letter != "r" && letter != "a") {
    fail(previous().span,
         {noun, ": invalid conversion character '", letter, "': expected 's', 'r', or 'a'"});
  }
  return letter[0];
}

Expr* Parser::format_specification(StringPrefix prefix) {
  const Token& colon = advance();
  Pieces pieces;
  format_contents(pieces, prefix, false);
  if (pieces.bad_escape) {
    throw SourceError(*pieces.bad_escape);
  }
  flush_text(pieces);
  Expr* result = node(KR_AST_JOINED_STR, colon);
  result->joined_str.values = pieces.values;
  return result;
}

}  // namespace krait::parser

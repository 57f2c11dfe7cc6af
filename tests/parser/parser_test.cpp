// Trees, forms of source, prompts and limits.
#include <gtest/gtest.h>

#include "krait/abi/ast.h"
#include "support/fake_compile_host.h"

namespace krait::test {
namespace {

using namespace std::string_view_literals;
using compiler::each;
using compiler::view;
using Table = std::initializer_list<std::pair<std::string_view, std::string_view>>;

constexpr uint32_t kAtPrompt = 0x200 | 0x4000;  // the flags that `codeop` passes

std::string repeat(std::string_view part, size_t count) {
  std::string whole;
  for (size_t i = 0; i < count; ++i) {
    whole += part;
  }
  return whole;
}

std::string where(KrSpan span) {
  std::string described = Diagnostic{KR_SYNTAX_ERROR, "", span}.describe();
  described.pop_back();
  return described;
}

// The direct operands of the kinds of expression that these tests take apart.
std::vector<const KrAstExpr*> operands(const KrAstExpr& node) {
  auto all = [](const KrAstExprList& list) {
    return std::vector<const KrAstExpr*>(list.items, list.items + list.count);
  };
  switch (node.kind) {
    case KR_AST_BOOL_OP:
      return all(node.bool_op.values);
    case KR_AST_BIN_OP:
      return {node.bin_op.left, node.bin_op.right};
    case KR_AST_UNARY_OP:
      return {node.unary_op.operand};
    case KR_AST_AWAIT:
      return {node.await.value};
    case KR_AST_LAMBDA:
      return {node.lambda.body};
    case KR_AST_IF_EXP:
      return {node.if_exp.body, node.if_exp.test, node.if_exp.orelse};
    case KR_AST_TUPLE:
      return all(node.tuple.elts);
    case KR_AST_JOINED_STR:
    case KR_AST_TEMPLATE_STR:
      return all(node.joined_str.values);
    case KR_AST_COMPARE: {
      std::vector<const KrAstExpr*> sides = all(node.compare.comparators);
      sides.insert(sides.begin(), node.compare.left);
      return sides;
    }
    default:
      return {};
  }
}

// The one-line `source` of `node`, with angle brackets around each operation.
std::string grouped(const KrAstExpr& node, std::string_view source) {
  std::string result;
  int32_t column = node.span.column;
  for (const KrAstExpr* operand : operands(node)) {
    result += source.substr(column, operand->span.column - column);
    result += grouped(*operand, source);
    column = operand->span.end_column;
  }
  result += source.substr(column, node.span.end_column - column);
  return operands(node).empty() ? result : "‹" + result + "›";
}

const KrAstStmt& last_statement(FakeCompileHost& host, std::string_view source,
                                bool is_bytes = false) {
  const KrAstMod* tree = host.parse(source, is_bytes);
  if (tree == nullptr) {
    throw std::runtime_error(host.error->describe());
  }
  return *each(tree->module.body).back();
}

const KrAstExpr& expression(FakeCompileHost& host, std::string_view source) {
  return *last_statement(host, source).expr.value;
}

// "ok", or the message of the error.
std::string outcome(std::string_view source, KrCompileMode mode = KR_MODE_EXEC,
                    uint32_t flags = 0) {
  FakeCompileHost host;
  host.options.mode = mode;
  host.options.flags = flags;
  return host.parse(source, true) != nullptr ? "ok" : host.error->message;
}

TEST(Trees, Precedence) {
  for (auto [source, expected] : Table{
           {"a - b - c * d", "‹‹a - b› - ‹c * d››"},
           {"-a ** -b ** c", "‹-‹a ** ‹-‹b ** c››››"},
           {"a | b ^ c & d << e + f", "‹a | ‹b ^ ‹c & ‹d << ‹e + f›››››"},
           {"a or b or not c and d", "‹a or b or ‹‹not c› and d››"},
           {"not a < b not in c is not d", "‹not ‹a < b not in c is not d››"},
           {"await a ** b", "‹‹await a› ** b›"},
           {"a if b else c if d else e", "‹a if b else ‹c if d else e››"},
           {"lambda: a if b else c, d", "‹‹lambda: ‹a if b else c››, d›"},
           {"(a + b) * (c)", "‹(‹a + b›) * (c)›"},
       }) {
    FakeCompileHost host;
    EXPECT_EQ(grouped(expression(host, source), source), expected);
  }
}

TEST(Trees, StatementPositions) {
  for (auto [source, expected] : Table{
           {"a; é = 1  # note", "1:3-1:9"},
           {"@d\ndef f():\n  a\n\n  # note\n", "2:0-3:3"},
           {"if a: b\nelif c: d;", "1:0-2:10"},
           {"a = '''\nbc'''", "1:0-2:5"},
           {"a = \\\n  b", "1:0-2:3"},
       }) {
    FakeCompileHost host;
    EXPECT_EQ(where(last_statement(host, source).span), expected) << source;
  }
}

TEST(Trees, SoftKeywords) {
  constexpr std::pair<std::string_view, KrAstStmtKind> kCases[] = {
      {"match (a):\n case _: b", KR_AST_MATCH},
      {"match -a, *b:\n case _: c", KR_AST_MATCH},
      {"match (a)", KR_AST_EXPR},
      {"match [a]: b", KR_AST_ANN_ASSIGN},
      {"match = case", KR_AST_ASSIGN},
      {"type type = type", KR_AST_TYPE_ALIAS},
      {"type[a] = b", KR_AST_ASSIGN},
  };
  for (auto [source, kind] : kCases) {
    FakeCompileHost host;
    EXPECT_EQ(last_statement(host, source).kind, kind) << source;
  }
}

TEST(Trees, ParenthesesAfterWith) {
  constexpr std::pair<std::string_view, size_t> kCases[] = {
      {"with (a, b): c", 2},      {"with (a as b, c,): d", 2}, {"with (a, b) as c: d", 1},
      {"with (a, b)[0]: c", 1},   {"with (yield): a", 1},      {"with (a), (b): c", 2},
      {"with (a := b, c): d", 1},
  };
  for (auto [source, count] : kCases) {
    FakeCompileHost host;
    EXPECT_EQ(last_statement(host, source).with.items.count, count) << source;
  }
}

TEST(Literals, Numbers) {
  FakeCompileHost host;
  auto value = [&](std::string_view source) {
    return host.constants[expression(host, source).constant.value];
  };
  EXPECT_EQ(value("0x_fF").integer, 255);
  EXPECT_EQ(value("0O17").integer, 15);
  EXPECT_EQ(value("0_0").repr, "0");
  EXPECT_TRUE(value("9223372036854775807").is_small_int);
  EXPECT_FALSE(value("9223372036854775808").is_small_int);
  EXPECT_EQ(value("01_0.e-1").real, 1.0);
  EXPECT_EQ(value("5e-324").real, std::numeric_limits<double>::denorm_min());
  EXPECT_EQ(value("1e999").real, std::numeric_limits<double>::infinity());
  EXPECT_EQ(value("1e-999").real, 0.0);
  EXPECT_EQ(value("07j").kind, KR_CONSTANT_COMPLEX);
}

TEST(Literals, Strings) {
  for (auto [source, expected] : Table{
           {R"('\x41\101\u00e9\N{SNAKE}\t')", "AAé🐍\t"},
           {R"(r'\n\'' "b")", R"(\n\'b)"},
           {R"(b'\xff\u1234')", "\xff\\u1234"},
           {R"('\ud83d\udc0d')", "\xed\xa0\xbd\xed\xb0\x8d"},
           {"'''a\\\nb\r\nc\rd'''", "ab\nc\nd"},
       }) {
    FakeCompileHost host;
    EXPECT_EQ(host.constants[expression(host, source).constant.value].text, expected);
  }
}

TEST(Literals, Fields) {
  FakeCompileHost host;
  auto parts = operands(expression(host, "'a' f'{{{b = }'"));
  ASSERT_EQ(parts.size(), 2);
  EXPECT_EQ(host.constants[parts[0]->constant.value].text, "a{b = ");
  EXPECT_EQ(parts[1]->formatted_value.conversion, 'r');

  parts = operands(expression(host, "t'{ a # note\n !s}'"));
  EXPECT_EQ(host.constants[parts[0]->interpolation.str].text, " a \n ");

  parts = operands(expression(host, "f'{{\\\n'"));
  EXPECT_EQ(where(parts[0]->span), "1:2-1:4");

  parts = operands(*operands(expression(host, "f'{a:{b}{{}'"))[0]->formatted_value.format_spec);
  ASSERT_EQ(parts.size(), 2);
  EXPECT_EQ(host.constants[parts[1]->constant.value].text, "{");
}

TEST(Warnings, ComeOnceEvenIfTheSourceIsReadAgain) {
  FakeCompileHost host;
  EXPECT_EQ(host.parse("1if a else b\nmatch('\\d\\e', f'\\{{\\}}')\na b"), nullptr);
  ASSERT_EQ(host.warnings.size(), 4);
  EXPECT_EQ(host.warnings[0].message, "invalid decimal literal");
  EXPECT_TRUE(host.warnings[1].describe().starts_with(R"(2:7-2:9 "\d" is an invalid escape)"));
}

TEST(Warnings, MayBeErrors) {
  FakeCompileHost host;
  host.warnings_are_errors = true;
  EXPECT_EQ(host.parse(R"('\400')"), nullptr);
  EXPECT_EQ(host.error->describe(), R"(1:1-1:3 "\400" is an invalid octal escape sequence. )"
                                    R"(Did you mean "\\400"? A raw string is also an option.)");
}

TEST(Source, AsEditorsSaveIt) {
  for (std::string_view source : {
           "\xef\xbb\xbfif a:\n  b\né\n",
           "if a:\r\n  b\r\né\r\n",
           "if a:\r\tb\ré",
           "  \fif a:\n\f  b\né\n\f",
           "#!python\n# -*- coding: Latin_1-dos -*-\n\xe9",
           "\xef\xbb\xbf# coding=UTF-8\n\né",
           "a\n# coding: latin-1\né",
       }) {
    FakeCompileHost host;
    const KrAstExpr& name = *last_statement(host, source, true).expr.value;
    EXPECT_EQ(view(name.name.id), "é") << source;
    EXPECT_EQ(where(name.span), "3:0-3:2") << source;
  }
}

TEST(Source, NamesAreNormalized) {
  FakeCompileHost host;
  EXPECT_EQ(view(expression(host, "ﬁn").name.id), "fin");
}

TEST(Source, ThatCannotBeRead) {
  for (auto [source, expected] : Table{
           {"a\0b"sv, "source code string cannot contain null bytes"},
           {"# coding: klingon\n", "unknown encoding: klingon"},
           {"\xef\xbb\xbf# coding: latin-1\n", "encoding problem: iso-8859-1 with BOM"},
           {"\n# caf\xe9\n", "Non-UTF-8 code starting with '\\xe9' on line 2, but no encoding"},
           {"'\xed\xa0\x80'", "Non-UTF-8 code starting with '\\xed' on line 1"},
           {"a\xf0\x9f", "Non-UTF-8 code starting with '\\xf0' on line 1"},
       }) {
    EXPECT_EQ(outcome(source).substr(0, expected.size()), expected);
  }
}

TEST(Modes, OnlyAModuleImpliesAFinalNewline) {
  EXPECT_EQ(outcome("a\n "), "ok");
  EXPECT_EQ(outcome("a\n ", KR_MODE_EVAL), "unexpected indent");
  EXPECT_EQ(outcome("a\n\n # note", KR_MODE_EVAL), "ok");
  EXPECT_EQ(outcome("f'{a:", KR_MODE_EVAL), "unterminated f-string literal (detected at line 1)");
  EXPECT_EQ(outcome("if a: b", KR_MODE_SINGLE), "invalid syntax");
  EXPECT_EQ(outcome("if a:\n b", KR_MODE_SINGLE), "ok");
  EXPECT_EQ(outcome("a\nb", KR_MODE_SINGLE),
            "multiple statements found while compiling a single statement");
}

TEST(Modes, APromptAsksForMore) {
  for (std::string_view source : {"if a:", "if a:\n b", "async def f(): a", "(a,\n", "'''a\n",
                                  "a + \\\n", "@a\n", "try:\n a\n"}) {
    EXPECT_EQ(outcome(source, KR_MODE_SINGLE, kAtPrompt), "incomplete input") << source;
  }
  EXPECT_EQ(outcome("a", KR_MODE_SINGLE, kAtPrompt), "ok");
  EXPECT_EQ(outcome("if a:\n b\n", KR_MODE_SINGLE, kAtPrompt), "ok");
  EXPECT_EQ(outcome("a +\n", KR_MODE_SINGLE, kAtPrompt), "invalid syntax");
  EXPECT_EQ(outcome("a b c", KR_MODE_SINGLE, kAtPrompt), "invalid syntax");
}

std::string nested_blocks(size_t depth) {
  std::string source;
  for (size_t level = 1; level <= depth; ++level) {
    source += "if a:\n" + repeat(" ", level);
  }
  return source + "b";
}

TEST(Limits, AreThoseOfCPython) {
  EXPECT_EQ(outcome(repeat("(", 200) + repeat(")", 200)), "ok");
  EXPECT_EQ(outcome(repeat("(", 201) + repeat(")", 201)), "too many nested parentheses");
  EXPECT_EQ(outcome(nested_blocks(99)), "ok");
  EXPECT_EQ(outcome(nested_blocks(100)), "too many levels of indentation");
  EXPECT_EQ(outcome(repeat("f'{", 149) + "a" + repeat("}'", 149)), "ok");
  EXPECT_EQ(outcome(repeat("f'{", 150) + "a" + repeat("}'", 150)),
            "too many nested f-strings or t-strings");
}

TEST(Limits, FlatSourceHasNone) {
  EXPECT_EQ(outcome(repeat("a + ", 100'000) + "a"), "ok");
  EXPECT_EQ(outcome("if a: b\n" + repeat("elif a: b\n", 50'000)), "ok");
  FakeCompileHost host;
  EXPECT_EQ(expression(host, "[" + repeat("a,", 1'000'000) + "]").list.elts.count, 1'000'000);
}

TEST(Limits, DeepSourceStopsBeforeTheStackEnds) {
  for (std::string_view part : {"-", "not ", "lambda: ", "a ** ", "a if b else "}) {
    EXPECT_EQ(outcome(repeat(part, 200'000) + "a"),
              "maximum recursion depth exceeded during compilation");
  }
}

// Each would never finish if every level read its contents twice.
TEST(Limits, MistakesInDeepBracketsAreFound) {
  for (auto [opener, closer] :
       Table{{"a(", ")"}, {"a[", "]"}, {"type[", "]"}, {"_ -(", ")"}, {"(a if ", " else b)"}}) {
    EXPECT_NE(outcome(repeat(opener, 80) + "$" + repeat(closer, 80)), "ok") << opener;
  }
}

}  // namespace
}  // namespace krait::test

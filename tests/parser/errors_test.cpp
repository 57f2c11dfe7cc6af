// Mistakes, with the message and the place that CPython 3.14 gives for each.
#include <gtest/gtest.h>

#include "support/fake_compile_host.h"

namespace krait::test {
namespace {

struct Mistake {
  std::string_view source;
  std::string_view report;
  KrDiagnostic kind = KR_SYNTAX_ERROR;
};

void expect_errors(std::initializer_list<Mistake> mistakes) {
  for (const Mistake& mistake : mistakes) {
    SCOPED_TRACE(mistake.source);
    FakeCompileHost host;
    EXPECT_EQ(host.parse(mistake.source), nullptr);
    ASSERT_TRUE(host.error);
    EXPECT_EQ(host.error->describe(), mistake.report);
    EXPECT_EQ(host.error->kind, mistake.kind);
  }
}

TEST(SyntaxErrors, Characters) {
  expect_errors({
      {"a = 5 ? 6", "1:6-1:7 invalid syntax"},
      {"a = \x01", "1:4-1:4 invalid non-printable character U+0001"},
      {"price = 5€", "1:9-1:9 invalid character '€' (U+20AC)"},
      {"a \\ b", "1:3-1:-1 unexpected character after line continuation character"},
      {"a = 0777",
       "1:4-1:5 leading zeros in decimal integer literals are not permitted; use an 0o prefix for "
       "octal integers"},
      {"a = 1__0", "1:5-1:5 invalid decimal literal"},
      {"a = 0x", "1:5-1:5 invalid hexadecimal literal"},
      {"a = 0b12", "1:7-1:7 invalid digit '2' in binary literal"},
      {"a = 1e+", "1:6-1:6 invalid decimal literal"},
      {"a = 3px", "1:4-1:4 invalid decimal literal"},
  });
}

TEST(SyntaxErrors, Brackets) {
  expect_errors({
      {"f(a]", "1:3-1:3 closing parenthesis ']' does not match opening parenthesis '('"},
      {"f(a,\n  b]",
       "2:3-2:3 closing parenthesis ']' does not match opening parenthesis '(' on line 1"},
      {"a)", "1:1-1:1 unmatched ')'"},
      {"f(a,\nb = 2\nc = 3\n", "1:1-1:-1 '(' was never closed"},
      {"a = [1,\n", "1:4-1:-1 '[' was never closed"},
      {"a = 1 + \\\n", "1:9-1:-1 unexpected EOF while parsing"},
  });
}

TEST(SyntaxErrors, Indentation) {
  expect_errors({
      {" a", "1:0-1:-1 unexpected indent", KR_INDENTATION_ERROR},
      {"if a:\nb", "2:0-2:1 expected an indented block after 'if' statement on line 1",
       KR_INDENTATION_ERROR},
      {"def f():\n\nb", "3:0-3:1 expected an indented block after function definition on line 1",
       KR_INDENTATION_ERROR},
      {"if a:\n    b\n  c\n", "3:3-3:-1 unindent does not match any outer indentation level",
       KR_INDENTATION_ERROR},
      {"if a:\n\tb\n        c\n", "3:0-3:-1 inconsistent use of tabs and spaces in indentation",
       KR_TAB_ERROR},
      {"match a:\n  case 1:\n  b\n",
       "3:2-3:3 expected an indented block after 'case' statement on line 2", KR_INDENTATION_ERROR},
  });
}

TEST(SyntaxErrors, Strings) {
  expect_errors({
      {"a = \"b", "1:4-1:4 unterminated string literal (detected at line 1)"},
      {"a = 'b\\'",
       "1:4-1:4 unterminated string literal (detected at line 1); perhaps you escaped the end "
       "quote?"},
      {"a = \"\"\"b\nc\n",
       "1:4-1:4 unterminated triple-quoted string literal (detected at line 2)"},
      {"ub\"a\"", "1:0-1:2 'u' and 'b' prefixes are incompatible"},
      {"b\"é\"", "1:0-1:5 bytes can only contain ASCII literal characters"},
      {"\"\\x4\"",
       "1:0-1:5 (unicode error) 'unicodeescape' codec can't decode bytes in position 0-2: "
       "truncated \\xXX escape"},
      {"b\"\\x4\"", "1:0-1:6 (value error) invalid \\x escape at position 0"},
      {"\"\\N{NO SUCH}\"",
       "1:0-1:13 (unicode error) 'unicodeescape' codec can't decode bytes in position 0-10: "
       "unknown Unicode character name"},
      {"\"\\U00110000\"",
       "1:0-1:12 (unicode error) 'unicodeescape' codec can't decode bytes in position 0-9: illegal "
       "Unicode character"},
      {"\"a\" b\"b\"", "1:8-1:9 cannot mix bytes and nonbytes literals"},
      {"t\"a\" \"b\"", "1:0-1:8 cannot mix t-string literals with string or bytes literals"},
      {"say(\"a \"big\" dog\")",
       "1:8-1:11 invalid syntax. Is this intended to be part of the string?"},
  });
}

TEST(SyntaxErrors, Fields) {
  expect_errors({
      {"f\"{}\"", "1:3-1:4 f-string: valid expression required before '}'"},
      {"f\"{a\"", "1:4-1:4 f-string: expecting '}'"},
      {"f\"a}\"", "1:3-1:3 f-string: single '}' is not allowed"},
      {"f\"{a!}\"", "1:5-1:6 f-string: missing conversion character"},
      {"t\"{a!z}\"",
       "1:5-1:6 t-string: invalid conversion character 'z': expected 's', 'r', or 'a'"},
      {"f\"{a! r}\"",
       "1:4-1:7 f-string: conversion type must come right after the exclamation mark"},
      {"f\"{a b}\"", "1:3-1:6 invalid syntax. Perhaps you forgot a comma?"},
      {"f\"{a +}\"", "1:5-1:6 f-string: expecting '=', or '!', or ':', or '}'"},
      {"f\"{+}\"", "1:3-1:4 f-string: expecting a valid expression after '{'"},
      {"f\"{a)}\"", "1:4-1:4 f-string: unmatched ')'"},
      {"f\"{lambda a:}\"",
       "1:3-1:12 f-string: lambda expressions are not allowed without parentheses"},
      {"f\"{lambda a: a}\"",
       "1:3-1:12 f-string: lambda expressions are not allowed without parentheses"},
      {"f\"\\x{a}\"",
       "1:7-1:8 (unicode error) 'unicodeescape' codec can't decode bytes in position 0-1: "
       "truncated \\xXX escape"},
      {"f\"{a:b\n}\"",
       "1:6-1:6 f-string: newlines are not allowed in format specifiers for single quoted "
       "f-strings"},
      {"f\"{a:{b:{c:{d}}}}\"", "1:10-1:10 f-string: expressions nested too deeply"},
  });
}

TEST(SyntaxErrors, Expressions) {
  expect_errors({
      {"[a b]", "1:1-1:4 invalid syntax. Perhaps you forgot a comma?"},
      {"f(a [])", "1:2-1:6 invalid syntax. Perhaps you forgot a comma?"},
      {"[a async b]", "1:9-1:10 invalid syntax"},
      {"a if b", "1:0-1:6 expected 'else' after 'if' expression"},
      {"a if b[1 +]", "1:0-1:6 expected 'else' after 'if' expression"},
      {"a = b if c else pass",
       "1:16-1:20 expected expression after 'else', but statement is given"},
      {"a = pass if b else c", "1:4-1:8 expected expression before 'if', but statement is given"},
      {"a + not b", "1:4-1:9 'not' after an operator must be parenthesized"},
      {"a <> b", "1:2-1:4 invalid syntax.  Maybe you meant '!=' instead of '<>'?"},
      {"print a", "1:0-1:7 Missing parentheses in call to 'print'. Did you mean print(...)?"},
      {"a print", "1:2-1:7 invalid syntax"},
      {"if a = 1: b", "1:3-1:8 invalid syntax. Maybe you meant '==' or ':=' instead of '='?"},
      {"(a.b := 1)", "1:1-1:4 cannot use assignment expressions with attribute"},
      {"(*a)", "1:1-1:3 cannot use starred expression here"},
      {"(**a)", "1:1-1:3 cannot use double starred expression here"},
      {"[*]", "1:2-1:3 Invalid star expression"},
      {"a[*]", "1:3-1:4 Invalid star expression"},
      {"{a: 1, b}", "1:7-1:-1 ':' expected after dictionary key"},
      {"{a:}", "1:2-1:3 expression expected after dictionary key and ':'"},
      {"{a: *b}", "1:4-1:6 cannot use a starred expression in a dictionary value"},
      {"{**a for a in b}", "1:1-1:3 dict unpacking cannot be used in dict comprehension"},
      {"[*a for a in b]", "1:1-1:3 iterable unpacking cannot be used in comprehension"},
      {"[a, b for a in c]", "1:1-1:5 did you forget parentheses around the comprehension target?"},
      {"[a for a b]", "1:9-1:10 'in' expected after for-loop variables"},
      {"[a for a + in b]", "1:11-1:13 'in' expected after for-loop variables"},
  });
}

TEST(SyntaxErrors, Calls) {
  expect_errors({
      {"f(a=1, b)", "1:8-1:9 positional argument follows keyword argument"},
      {"f(**a, b)", "1:8-1:9 positional argument follows keyword argument unpacking"},
      {"f(**a, *b)", "1:5-1:9 iterable argument unpacking follows keyword argument unpacking"},
      {"f(a=)", "1:2-1:4 expected argument value expression"},
      {"f(a.b=1)", "1:2-1:6 expression cannot contain assignment, perhaps you meant \"==\"?"},
      {"f(True=1)", "1:2-1:7 cannot assign to True"},
      {"f(*a=1)", "1:2-1:6 cannot assign to iterable argument unpacking"},
      {"f(**a=1)", "1:2-1:7 cannot assign to keyword argument unpacking"},
      {"f(a for a in b, c)", "1:2-1:14 Generator expression must be parenthesized"},
      {"f(a=b for b in c)", "1:2-1:4 invalid syntax. Maybe you meant '==' or ':=' instead of '='?"},
  });
}

TEST(SyntaxErrors, Targets) {
  expect_errors({
      {"f() = 1",
       "1:0-1:3 cannot assign to function call here. Maybe you meant '==' instead of '='?"},
      {"a, 1 = b", "1:3-1:4 cannot assign to literal here. Maybe you meant '==' instead of '='?"},
      {"None = 1", "1:0-1:4 cannot assign to None"},
      {"a, b c = d", "1:5-1:10 invalid syntax. Maybe you meant '==' or ':=' instead of '='?"},
      {"a, b += 1", "1:0-1:4 'tuple' is an illegal expression for augmented assignment"},
      {"a, b: int", "1:0-1:1 only single target (not tuple) can be annotated"},
      {"f(): int", "1:0-1:3 illegal target for annotation"},
      {"del f()", "1:4-1:7 cannot delete function call"},
      {"for f() in a: b", "1:4-1:7 cannot assign to function call"},
      {"with a as f(): b", "1:10-1:13 cannot assign to function call"},
      {"with (a as b) c", "1:14-1:15 invalid syntax"},
      {"a = yield = b", "1:4-1:9 assignment to yield expression not possible"},
  });
}

TEST(SyntaxErrors, Definitions) {
  expect_errors({
      {"def f: a", "1:5-1:6 expected '('"},
      {"def f[T(): a", "1:5-1:6 expected '('"},
      {"def f[](): a", "1:6-1:6 Type parameter list cannot be empty"},
      {"def f() -> a[.]: b", "1:12-1:13 expected ':'"},
      {"def f(a=1, b): c",
       "1:11-1:12 parameter without a default follows parameter with a default"},
      {"def f(a=): b", "1:7-1:8 expected default value expression"},
      {"def f(*): a", "1:6-1:7 named arguments must follow bare *"},
      {"def f(*a, *b): c", "1:10-1:11 * argument may appear only once"},
      {"def f(**a, b): c", "1:11-1:12 arguments cannot follow var-keyword argument"},
      {"def f(/, a): b", "1:6-1:7 at least one argument must precede /"},
      {"def f(*a, /): b", "1:10-1:11 / must be ahead of *"},
      {"def f((a: int, b)): c", "1:6-1:17 Function parameters cannot be parenthesized"},
      {"lambda (a, b): c", "1:7-1:13 Lambda expression parameters cannot be parenthesized"},
      {"class C[*T: int]: a", "1:10-1:15 cannot use bound with TypeVarTuple"},
      {"class C\n", "1:7-1:8 expected ':'"},
      {"@a\n", "1:-1-1:-1 invalid syntax"},
  });
}

TEST(SyntaxErrors, Statements) {
  expect_errors({
      {"if a\n", "1:4-1:5 expected ':'"},
      {"if a: b\nelse: c\nelif d: e", "3:0-3:4 'elif' block follows an 'else' block"},
      {"try: a\nb", "2:0-2:1 expected 'except' or 'finally' block"},
      {"try: a\nexcept B, C as d: e",
       "2:7-2:16 multiple exception types must be parenthesized when using 'as'"},
      {"try: a\nexcept B: c\nexcept* D: e",
       "3:0-3:7 cannot have both 'except' and 'except*' on the same 'try'"},
      {"try: a\nexcept B as c.d: e", "2:12-2:15 cannot use except statement with attribute"},
      {"import\n", "1:6-1:6 Expected one or more names after 'import'"},
      {"import a from b", "1:0-1:15 Did you mean to use 'from ... import ...' instead?"},
      {"import a as b.c", "1:12-1:15 cannot use attribute as import target"},
      {"from a import b,\n",
       "1:16-1:17 trailing comma not allowed without surrounding parentheses"},
      {"from a import (b as c d)", "1:20-1:23 invalid syntax. Perhaps you forgot a comma?"},
      {"match a\n", "1:7-1:8 expected ':'"},
      {"match a: b", "1:9-1:10 invalid syntax"},
      {"match(a) = 1", "1:6-1:7 cannot assign to name here. Maybe you meant '==' instead of '='?"},
      {"match a:\n  case b as _: c", "2:12-2:13 cannot use '_' as a target"},
      {"match a:\n  case B(c=1, d): e", "2:14-2:15 positional patterns follow keyword patterns"},
      {"match a:\n  case 1 + 2: b", "2:11-2:12 imaginary number required in complex literal"},
  });
}

}  // namespace
}  // namespace krait::test

#include <gtest/gtest.h>

#include "codegen/diagnostics.h"
#include "codegen/listing.h"
#include "codegen/shapes.h"
#include "support/fake_compile_host.h"

namespace krait::test {
namespace {

using Strings = std::vector<std::string>;

// Each `#` in `pattern` becomes the number of the repetition.
std::string repeat(std::string_view pattern, int count) {
  std::string text;
  for (int number = 0; number < count; ++number) {
    for (char character : pattern) {
      text += character == '#' ? std::to_string(number) : std::string(1, character);
    }
  }
  return text;
}

class Codegen : public testing::Test {
 protected:
  const FakeCode& compile(std::string_view source, std::string_view name = "<module>") {
    if (host.compile(source) == nullptr) {
      throw std::runtime_error(host.error.value().describe());
    }
    return code(name);
  }

  // The latest code object of this name.
  const FakeCode& code(std::string_view name) const {
    const auto& codes = host.constants.codes();
    for (auto each = codes.rbegin(); each != codes.rend(); ++each) {
      if (each->name == name) {
        return *each;
      }
    }
    throw std::runtime_error(compiler::join({"no code ", name}));
  }

  std::string list(const FakeCode& code) const { return listing(host.constants, code); }
  std::string constants(const FakeCode& code) const {
    return host.constants.listed(code.constants);
  }

  FakeCompileHost host;
};

TEST_F(Codegen, FourAssignments) {
  const FakeCode& module = compile("i = 1\ns = \"Python\"\nd = {}\nl = []\n");
  EXPECT_EQ(constants(module), "1, 'Python', None");
  EXPECT_EQ(module.names, (Strings{"i", "s", "d", "l"}));
  EXPECT_EQ(module.stack_size, 1);
  EXPECT_EQ(list(module),
            "RESUME 0; LOAD_SMALL_INT 1; STORE_NAME i; LOAD_CONST 'Python'; STORE_NAME s; "
            "BUILD_MAP 0; STORE_NAME d; BUILD_LIST 0; STORE_NAME l; LOAD_CONST None; RETURN_VALUE");
}

TEST_F(Codegen, Closures) {
  compile(R"(
def outer(step):
    total = 0
    def middle():
        def inner():
            nonlocal total
            total += step
)");
  EXPECT_EQ(list(code("outer")),
            "MAKE_CELL step; MAKE_CELL total; RESUME 0; LOAD_SMALL_INT 0; STORE_DEREF total; "
            "LOAD_FAST step; LOAD_FAST total; BUILD_TUPLE 2; LOAD_CONST <code middle>; "
            "MAKE_FUNCTION; SET_FUNCTION_ATTRIBUTE 8; STORE_FAST middle; LOAD_CONST None; "
            "RETURN_VALUE");
  EXPECT_EQ(list(code("inner")),
            "COPY_FREE_VARS 2; RESUME 0; LOAD_DEREF total; LOAD_DEREF step; BINARY_OP 13; "
            "STORE_DEREF total; LOAD_CONST None; RETURN_VALUE");

  constexpr uint8_t kParameter = KR_VARIABLE_LOCAL | KR_VARIABLE_POSITIONAL | KR_VARIABLE_KEYWORD;
  EXPECT_EQ(code("outer").variable_names, (Strings{"step", "middle", "total"}));
  EXPECT_EQ(
      code("outer").variable_kinds,
      (std::vector<uint8_t>{kParameter | KR_VARIABLE_CELL, KR_VARIABLE_LOCAL, KR_VARIABLE_CELL}));
  EXPECT_EQ(code("middle").variable_names, (Strings{"inner", "step", "total"}));
  EXPECT_EQ(code("middle").variable_kinds,
            (std::vector<uint8_t>{KR_VARIABLE_LOCAL, KR_VARIABLE_FREE, KR_VARIABLE_FREE}));
  EXPECT_EQ(code("inner").qualified_name, "outer.<locals>.middle.<locals>.inner");
}

TEST_F(Codegen, Signature) {
  const FakeCode& method =
      compile("class C:\n @d\n async def f(a, /, b, *c, d, **e):\n  'text'\n  yield", "f");
  EXPECT_EQ(method.flags, KR_CODE_OPTIMIZED | KR_CODE_NEW_LOCALS | KR_CODE_VARARGS |
                              KR_CODE_VARKEYWORDS | KR_CODE_ASYNC_GENERATOR |
                              KR_CODE_HAS_DOCSTRING | KR_CODE_METHOD);
  EXPECT_EQ(method.argument_count, 2);
  EXPECT_EQ(method.positional_only_count, 1);
  EXPECT_EQ(method.keyword_only_count, 1);
  EXPECT_EQ(method.variable_names, (Strings{"a", "b", "d", "c", "e"}));
  EXPECT_EQ(method.first_line, 2);
}

TEST_F(Codegen, Shapes) {
  for (const Shape& shape : kShapes) {
    SCOPED_TRACE(shape.source);
    const FakeCode& compiled = compile(shape.source, shape.name);
    EXPECT_EQ(list(compiled), shape.listing);
    EXPECT_EQ(compiled.stack_size, shape.stack_size);
    EXPECT_EQ(hexadecimal(compiled.location_table), shape.location_table);
    EXPECT_EQ(hexadecimal(compiled.exception_table), shape.exception_table);
  }
}

// Otherwise an interrupt at a back edge, or an error in `__bool__`, would skip the handler.
TEST_F(Codegen, ThreadedJumpsKeepTheirHandler) {
  const FakeCode& module =
      compile("try:\n while a:\n  x = (a or b) or c\n  if x: y\nfinally:\n pass");
  int count = 0;
  for (const Instruction& instruction : instructions_of(module)) {
    if (instruction.opcode == KR_JUMP_BACKWARD || instruction.opcode == KR_TO_BOOL) {
      ExceptionTableReader table(module.exception_table.data(), module.exception_table.size());
      EXPECT_TRUE(table.find(instruction.position)) << instruction.position;
      ++count;
    }
  }
  EXPECT_EQ(count, 6);
}

TEST_F(Codegen, ComprehensionInTryCoversItsBackEdges) {
  const FakeCode& module = compile("try:\n [x for x in y if x]\nfinally:\n pass");
  int covered = 0;
  for (const Instruction& instruction : instructions_of(module)) {
    ExceptionTableReader table(module.exception_table.data(), module.exception_table.size());
    covered += instruction.opcode == KR_JUMP_BACKWARD && table.find(instruction.position) ? 1 : 0;
  }
  EXPECT_EQ(covered, 2);
}

TEST_F(Codegen, ScopeThatIsTranslatedTwiceIsOneConstant) {
  EXPECT_EQ(constants(compile("try: pass\nfinally: f = lambda: 0")), "<code <lambda>>, None");
  EXPECT_EQ(constants(compile("x = tuple(a for a in b)")), "<code <genexpr>>, None");
}

TEST_F(Codegen, LongDisplaysThatAreOnlyReadAreFolded) {
  std::string items = repeat("#, ", 39) + "39";
  EXPECT_EQ(constants(compile("for x in (" + items + "): pass")), "0, None, (" + items + ")");
  EXPECT_EQ(constants(compile("x in [" + items + "]")), "0, None, (" + items + ")");
  EXPECT_EQ(constants(compile("x in {" + items + "}")), "0, None, frozenset({" + items + "})");
  EXPECT_EQ(constants(compile("x = [" + items + "]")), "0, None");
}

TEST_F(Codegen, DocstringsLoseTheirMargin) {
  const std::pair<std::string, const char*> cases[] = {{R"(' a\n    b\n      c')", "a\nb\n  c"},
                                                       {R"('a\n    b\n  ')", "a\nb\n"},
                                                       {R"('a\n\n    ')", "a\n\n    "},
                                                       {R"('a\n\tb\n    c')", "a\n    b\nc"}};
  for (const auto& [literal, expected] : cases) {
    EXPECT_EQ(host.constants[compile("def f(): " + literal, "f").constants.at(0)].text, expected);
  }
}

TEST_F(Codegen, AnnotationsAsStrings) {
  for (std::string annotation :
       {"dict[str, a.b | None]", "(a + b) * -c ** d", "lambda a, /, *b, c=1: a if b else c",
        "[x for x in y if not x]", "f(*a, k=1, **b)[1:2, ::3]", "f'{a!r:>{b}}'", "a < b <= c"}) {
    const FakeCode& module = compile("from __future__ import annotations\nx: " + annotation);
    EXPECT_EQ(host.constants[module.constants.at(2)].text, annotation);
  }
}

TEST_F(Codegen, Options) {
  host.options.optimize = 2;
  EXPECT_EQ(list(compile("'text'\nassert a\nx = __debug__")),
            "RESUME 0; LOAD_CONST False; STORE_NAME x; LOAD_CONST None; RETURN_VALUE");
  host.options.mode = KR_MODE_EVAL;
  EXPECT_EQ(list(compile("a")), "RESUME 0; LOAD_NAME a; RETURN_VALUE");
  host.options.mode = KR_MODE_SINGLE;
  EXPECT_EQ(list(compile("a\n")),
            "RESUME 0; LOAD_NAME a; CALL_INTRINSIC_1 1; POP_TOP; LOAD_CONST None; RETURN_VALUE");
}

TEST_F(Codegen, Errors) {
  for (const auto& [source, expected] : kErrors) {
    host.error.reset();
    EXPECT_EQ(host.compile(source), nullptr) << source;
    EXPECT_EQ(host.error ? host.error->describe() : "", expected) << source;
  }
}

TEST_F(Codegen, Warnings) {
  for (const auto& [source, expected] : kWarnings) {
    host.warnings.clear();
    host.warnings_are_errors = false;
    compile(source);
    ASSERT_EQ(host.warnings.size(), 1) << source;
    EXPECT_EQ(host.warnings[0].describe(), expected) << source;
    host.warnings_are_errors = true;
    EXPECT_EQ(host.compile(source), nullptr) << source;
  }
}

TEST_F(Codegen, LargePrograms) {
  EXPECT_EQ(constants(compile("x = 1" + repeat(" + 1", 9999))), "1, None, 10000");
  EXPECT_EQ(compile("x = a" + repeat(" + a#", 10000)).names.size(), 10002);
  EXPECT_EQ(compile("if a: pass\n" + repeat("elif a#: pass\n", 5000)).names.size(), 5001);
  EXPECT_EQ(compile("x = [" + repeat("#,", 100000) + "]").stack_size, 2);

  const FakeCode& function =
      compile("def f():\n" + repeat(" a# = 0\n", 70000) + " del a69999", "f");
  EXPECT_EQ(function.variable_names.size(), 70000);
  EXPECT_TRUE(list(function).ends_with("DELETE_FAST a69999; LOAD_CONST None; RETURN_VALUE"));
}

TEST_F(Codegen, TooMuchNestingIsAnError) {
  EXPECT_EQ(host.compile("a" + repeat(".b()", 300000)), nullptr);
  EXPECT_EQ(host.error.value().kind, KR_TOO_DEEP);
  EXPECT_EQ(host.compile("with a" + repeat(", a", 21) + ": pass"), nullptr);
  EXPECT_EQ(host.error.value().message, "too many statically nested blocks");
}

TEST_F(Codegen, HostFailureStopsIt) {
  host.table()->make_code = [](KrCompileHost*, const KrCodeDescription*) { return KrConstant{0}; };
  EXPECT_EQ(host.compile("def f(): pass"), nullptr);
  EXPECT_FALSE(host.error);
}

}  // namespace
}  // namespace krait::test

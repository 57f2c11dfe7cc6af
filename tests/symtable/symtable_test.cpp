#include <gtest/gtest.h>

#include <map>

#include "support/fake_compile_host.h"

namespace krait::test {
namespace {

using compiler::view;

class Symtable : public testing::Test {
 protected:
  void analyze(std::string_view source) {
    table = host.analyze(source);
    if (table == nullptr) {
      throw std::runtime_error(host.error.value().describe());
    }
  }

  // The first scope of this name.
  const KrScope& scope(std::string_view name) const {
    for (const KrScope* each : std::span(table->scopes, table->scope_count)) {
      if (view(each->name) == name) {
        return *each;
      }
    }
    throw std::runtime_error(compiler::join({"no scope ", name}));
  }

  using Flags = std::map<std::string_view, uint32_t>;

  Flags flags(std::string_view name) const {
    Flags found;
    for (const KrSymbol& symbol : std::span(scope(name).symbols, scope(name).symbol_count)) {
      found[view(symbol.name)] = symbol.flags;
    }
    return found;
  }

  // Such as "x:cell y:global". A global that is declared has an exclamation mark.
  std::string bindings(std::string_view name) const {
    constexpr const char* kBindings[] = {"unknown", "local", "global!", "global", "free", "cell"};
    std::string list;
    for (const KrSymbol& symbol : std::span(scope(name).symbols, scope(name).symbol_count)) {
      list += list.empty() ? "" : " ";
      list += compiler::join({view(symbol.name), ":", kBindings[symbol.binding]});
    }
    return list;
  }

  FakeCompileHost host;
  const KrScopeTable* table = nullptr;
};

TEST_F(Symtable, FlagsSayWhatAScopeDoesWithAName) {
  analyze(R"(
def outer(shared):
    def f(parameter):
        global everywhere
        nonlocal shared
        import package.module
        assigned = parameter + read
        annotated: int
        [0 for item in ()]
def generic[T](): pass
)");
  EXPECT_EQ(flags("f"), (Flags{{"parameter", KR_DEF_PARAM | KR_USE},
                               {"everywhere", KR_DEF_GLOBAL},
                               {"shared", KR_DEF_NONLOCAL},
                               {"package", KR_DEF_IMPORT},
                               {"assigned", KR_DEF_LOCAL},
                               {"read", KR_USE},
                               {"annotated", KR_DEF_ANNOT | KR_DEF_LOCAL},
                               {"item", KR_DEF_LOCAL | KR_DEF_COMP_ITER}}));
  EXPECT_EQ(flags("generic").at("T"), KR_DEF_TYPE_PARAM | KR_DEF_LOCAL);
  EXPECT_EQ(flags("top").at("everywhere"), KR_DEF_GLOBAL);
}

TEST_F(Symtable, FreeNamesPassThroughIntermediateBlocks) {
  analyze(R"(
def outer(x, y):
    def middle():
        class Between:
            y = 1
            def inner(): return x, y
)");
  EXPECT_EQ(bindings("outer"), "x:cell y:cell middle:local");
  EXPECT_EQ(bindings("middle"), "Between:local x:free y:free");
  EXPECT_EQ(bindings("Between"), "y:local inner:local x:free");
  EXPECT_EQ(bindings("inner"), "x:free y:free");
  EXPECT_EQ(flags("middle").at("x"), 0);
  EXPECT_EQ(flags("Between").at("y"), KR_DEF_LOCAL | KR_DEF_FREE_CLASS);
  EXPECT_EQ(scope("inner").parent, &scope("Between"));
}

TEST_F(Symtable, Bindings) {
  const struct {
    const char* source;
    const char* scope;
    const char* bindings;
  } cases[] = {
      {"x = 1\ndef f(): x", "f", "x:global"},
      {"def f(x):\n def g():\n  global x\n  def h(): x", "h", "x:global"},
      {"def f(x):\n def g(): global x", "f", "x:local g:local"},
      {"def f(x):\n def g(a=x): pass", "f", "x:local g:local"},
      {"def f(x):\n def g(a: x): pass", "f", "x:cell g:local"},
      {"from __future__ import annotations\ndef f(x):\n def g(a: x): pass", "f", "x:local g:local"},
      {"class C:\n x = 1\n def f(): x", "f", "x:global"},
      {"class C:\n def f(): super()", "f", "super:global __class__:free"},
      {"class _C:\n def f(__a, __b__): pass", "f", "_C__a:local __b__:local"},
      {"class C[__T](__B): pass", "C",
       ".type_params:cell .generic_base:local _C__T:local __B:global"},
      {"def f(x): [x for y in x]", "f", "x:local y:local"},
      {"def f(x): (x for y in ())", "f", "x:cell"},
      {"def f(): [lambda: y for y in ()]", "f", "y:cell"},
      {"def f(): ((z := y) for y in ())", "f", "z:cell"},
      {"[(z := y) for y in ()]", "top", "z:global! y:local"},
      {"def f(x):\n class C:\n  x = 1\n  type A = x", "A",
       ".format:local __classdict__:free x:global"},
      {"def f(x):\n class C:\n  [0 for x in ()]\n  type A = x", "A",
       ".format:local __classdict__:free x:global"},
      {"class C:\n __classdict__ = 1\n type A = 1", "A", ".format:local __classdict__:free"},
      {"match a:\n case [b, *c] | {0: b, **c} as d: pass", "top",
       "a:global b:local c:local d:local"},
  };
  for (const auto& each : cases) {
    analyze(each.source);
    EXPECT_EQ(bindings(each.scope), each.bindings) << each.source;
  }
}

TEST_F(Symtable, TraitsAndParameters) {
  analyze(R"(
class C:
    async def method(a, /, b, *rest, c, **named):
        yield lambda: __class__
)");
  EXPECT_EQ(scope("C").traits, KR_SCOPE_NEEDS_CLASS_CELL | KR_SCOPE_NEEDS_CLASS_DICT);
  EXPECT_EQ(scope("lambda").traits, KR_SCOPE_IS_NESTED);
  const KrScope& method = scope("method");
  EXPECT_EQ(method.traits, KR_SCOPE_IS_METHOD | KR_SCOPE_IS_GENERATOR | KR_SCOPE_IS_COROUTINE |
                               KR_SCOPE_HAS_VARARGS | KR_SCOPE_HAS_VARKEYWORDS);
  std::vector<std::string_view> parameters;
  for (KrText parameter : std::span(method.parameters, method.parameter_count)) {
    parameters.push_back(view(parameter));
  }
  EXPECT_EQ(parameters, (std::vector<std::string_view>{"a", "b", "c", "rest", "named"}));
}

TEST_F(Symtable, Errors) {
  const std::pair<const char*, const char*> cases[] = {
      {"def f(a, a): pass", "1:9-1:10 duplicate argument 'a' in function definition"},
      {"def f[T, T](): pass", "1:9-1:10 duplicate type parameter 'T'"},
      {"def f(a):\n global a", "2:1-2:9 name 'a' is parameter and global"},
      {"def f():\n a\n global a", "3:1-3:9 name 'a' is used prior to global declaration"},
      {"def f():\n a = 1\n nonlocal a",
       "3:1-3:11 name 'a' is assigned to before nonlocal declaration"},
      {"def f():\n global a\n a: int", "3:1-3:7 annotated name 'a' can't be global"},
      {"nonlocal a", "1:0-1:10 nonlocal declaration not allowed at module level"},
      {"def f():\n nonlocal a", "2:1-2:11 no binding for nonlocal 'a' found"},
      {"def f():\n global a\n nonlocal a", "2:1-2:9 name 'a' is nonlocal and global"},
      {"def f[T]():\n nonlocal T", "2:1-2:11 nonlocal binding not allowed for type parameter 'T'"},
      {"def f():\n from a import *", "2:15-2:16 import * only allowed at module level"},
      {"a.__debug__ = 1", "1:0-1:11 cannot assign to __debug__"},
      {"del __debug__", "1:4-1:13 cannot delete __debug__"},
      {"[(a := 1) for a in b]",
       "1:2-1:3 assignment expression cannot rebind comprehension iteration variable 'a'"},
      {"[a for a in (b := c)]",
       "1:13-1:19 assignment expression cannot be used in a comprehension iterable expression"},
      {"[0 for a in b if (c := 1) for c in d]",
       "1:30-1:31 comprehension inner loop cannot rebind assignment expression target 'c'"},
      {"class C:\n [(a := 1) for b in c]",
       "2:3-2:4 assignment expression within a comprehension cannot be used in a class body"},
      {"def f():\n [(yield) for a in b]", "2:3-2:8 'yield' inside list comprehension"},
      {"def f(a: (yield)): pass", "1:10-1:15 yield expression cannot be used within an annotation"},
      {"type A[T: (a := 1)] = 1",
       "1:11-1:17 named expression cannot be used within a TypeVar bound"},
      {"await a", "1:0-1:7 'await' outside function"},
      {"def f():\n await a", "2:1-2:8 'await' outside async function"},
      {"def f():\n async with a: pass", "2:1-2:19 'async with' outside async function"},
      {"def f():\n [a async for a in b]",
       "2:1-2:21 asynchronous comprehension outside of an asynchronous function"},
      {"a\nfrom __future__ import annotations",
       "2:0-2:34 from __future__ imports must occur at the beginning of the file"},
      {"from __future__ import tea", "1:23-1:26 future feature tea is not defined"},
  };
  for (const auto& [source, expected] : cases) {
    host.error.reset();
    EXPECT_EQ(host.analyze(source), nullptr) << source;
    EXPECT_EQ(host.error ? host.error->describe() : "", expected) << source;
  }
}

}  // namespace
}  // namespace krait::test

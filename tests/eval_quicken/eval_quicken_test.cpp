// Which specializations are applied, and how often. The language tests check their results.
#include <gmock/gmock.h>

#include <string>

#include "support/run_program.h"

namespace {

using testing::ExitedWithCode;

[[noreturn]] void run(const std::string& source, const char* option = "warmup=0") {
  krait::test::run_program("eval_quicken", source.c_str(), true, {option});
}

// A line of the report: the name, and patterns for how often it was applied, missed and undone.
std::string row(const std::string& name, const std::string& counts) {
  return "\n" + name + " +" + counts + "\n";
}

TEST(EvalQuicken, StableSitesAreSpecializedAndNeverMiss) {
  const char* names[] = {"BINARY_OP_ADD_FLOAT",
                         "BINARY_OP_ADD_INT",
                         "BINARY_OP_ADD_UNICODE",
                         "BINARY_OP_SUBSCR_LIST_INT",
                         "CALL_ALLOC_AND_ENTER_INIT",
                         "CALL_LEN",
                         "CALL_PY_EXACT_ARGS",
                         "COMPARE_OP_FLOAT",
                         "COMPARE_OP_INT",
                         "COMPARE_OP_STR",
                         "FOR_ITER_GEN",
                         "FOR_ITER_LIST",
                         "FOR_ITER_RANGE",
                         "FOR_ITER_TUPLE",
                         "LOAD_ATTR_INSTANCE_VALUE",
                         "LOAD_ATTR_METHOD",
                         "LOAD_GLOBAL_BUILTIN",
                         "LOAD_GLOBAL_MODULE",
                         "LOAD_NAME_MODULE",
                         "STORE_ATTR_INSTANCE_VALUE",
                         "STORE_GLOBAL_MODULE",
                         "STORE_NAME_MODULE",
                         "UNPACK_SEQUENCE_LIST",
                         "UNPACK_SEQUENCE_TUPLE",
                         "UNPACK_SEQUENCE_TWO_TUPLE"};
  std::string report;
  for (const std::string name : names) {
    // One miss is allowed, for an interrupt or a function that has yet to be translated.
    report += name + " +[1-9][0-9]* +[01] +0\n.*";
  }
  EXPECT_EXIT(run(R"(
class Box:
    def __init__(self, value): self.value = value
    def get(self): return self.value
def count(n):
    yield from range(n)
def work(i, x, text, pair, triple, items):
    global last
    last = Box(i + 1).get()
    a, b = pair
    a, b, c = triple
    a, b = items
    for a in pair: pass
    for a in items: pass
    for a in count(3): pass
    return x + x < x, i < len(items), text + text == text, items[0]
last = turn = None
for turn in range(40):
    work(turn, 0.5, 'ab', (1, 2), (1, 2, 3), [1, 2])
)"),
              ExitedWithCode(0), report);
}

TEST(EvalQuicken, ASiteThatAlternatesBacksOff) {
  // Each phase is long enough to undo a specialization at the first count. Without back-off, there
  // would be about a thousand of each.
  EXPECT_EXIT(run(R"(
def add(a, b): return a + b
for phase in range(2000):
    value = 'a' if phase & 1 else [1]
    for turn in range(60): add(value, value)
)"),
              ExitedWithCode(0), row("BINARY_OP_ADD_UNICODE", "[1-9] +[0-9]+ +[1-9]"));
}

TEST(EvalQuicken, ASiteWithSeveralClassesSettlesOnOneSpecialization) {
  EXPECT_EXIT(run(R"(
class A:
    x = 1
class B:
    x = 2
def read(item): return item.x
for item in [A(), B()] * 5000: read(item)
)"),
              ExitedWithCode(0), row("LOAD_ATTR_POLYMORPHIC", "1 +0 +0"));
}

TEST(EvalQuicken, AFailureHasAReasonAndBacksOffToo) {
  EXPECT_EXIT(
      run("def f(a): return a * 2\nfor turn in range(20000): f([1])"), ExitedWithCode(0),
      row("BINARY_OP", "1[0-9]  this operator has no quick path for these two classes together"));
}

TEST(EvalQuicken, ColdCodeIsNotTranslated) {
  const std::string source = "def add(a): return a + 0.5\nadd(1.5); add(1.5); add(1.5); add(1.5)";
  EXPECT_EXIT(run(source, "warmup=2"), ExitedWithCode(0), row("BINARY_OP_ADD_FLOAT", "1 +0 +0"));
  EXPECT_EXIT(run(source, "warmup=4"), ExitedWithCode(0),
              testing::Not(testing::HasSubstr("BINARY_OP_ADD_FLOAT")));
}

TEST(EvalQuicken, ALoopIsTakenOverInItsFirstCall) {
  EXPECT_EXIT(run("x = 0.5\nwhile x < 40: x = x + 1.5", "warmup=8"), ExitedWithCode(0),
              row("BINARY_OP_ADD_FLOAT", "1 +0 +0"));
}

TEST(EvalQuicken, IndexedGlobalsTellBuiltinsFromGlobalsByTheSource) {
  // `max` is not bound yet when its site is specialized, but the module's source binds it.
  EXPECT_EXIT(run(R"(
def read(): return min, max
for turn in range(40): read()
max = None
)",
                  "globals=indexed"),
              ExitedWithCode(0),
              testing::AllOf(testing::ContainsRegex(row("LOAD_BUILTIN", "1 +0 +0")),
                             testing::ContainsRegex(row("LOAD_GLOBAL_INDEXED", "1 +0 +0"))));
}

TEST(EvalQuicken, ABadOptionIsNamed) {
  EXPECT_EXIT(run("pass", "globals=fast"), ExitedWithCode(1), "-X globals must be .* not 'fast'");
  EXPECT_EXIT(run("pass", "warmup=-1"), ExitedWithCode(1), "-X warmup must be a count, not '-1'");
}

TEST(EvalQuicken, AFrameTooLargeForRegistersIsHandedOver) {
  EXPECT_EXIT(run(R"(
lines = ''.join(f' v{i} = n\n' for i in range(66000))
exec(f'def large(n, then):\n{lines} return then(v65999)')
raise SystemExit(large(4, lambda n: n + 1) + 1)
)"),
              ExitedWithCode(6), "");
}

}  // namespace

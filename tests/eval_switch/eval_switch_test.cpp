#include "support/run_program.h"

namespace {

using testing::ExitedWithCode;

[[noreturn]] void run(const char* source) {
  krait::test::run_program("eval_switch", source);
}

TEST(EvalSwitch, LoadGlobalTriesGlobalsAndThenBuiltins) {
  EXPECT_EXIT(run(R"(
def f(): return len('abc')
first = f()
len = lambda text: 40
raise SystemExit(first + f())
)"),
              ExitedWithCode(43), "");
}

TEST(EvalSwitch, AMissingGlobalIsANameError) {
  EXPECT_EXIT(run("def f(): gone\nf()"), ExitedWithCode(1), "NameError: name 'gone' is not");
  EXPECT_EXIT(run("def f():\n  global gone\n  del gone\nf()"), ExitedWithCode(1),
              "NameError: name 'gone' is not");
}

TEST(EvalSwitch, PythonCallsTakeNoNativeStack) {
  EXPECT_EXIT(run(R"(
import sys
sys.setrecursionlimit(300_000)
def depth(n): return n and depth(n - 1) + 1
raise SystemExit(depth(200_000) - 199_993)
)"),
              ExitedWithCode(7), "");
}

}  // namespace

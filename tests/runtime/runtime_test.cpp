#include "support/run_program.h"

namespace {

using testing::ExitedWithCode;
using testing::KilledBySignal;

[[noreturn]] void run(const char* source) {
  krait::test::run_program("eval_switch", source);
}

TEST(Runtime, ExitStatusComesFromSystemExit) {
  EXPECT_EXIT(run("pass"), ExitedWithCode(0), "^$");
  EXPECT_EXIT(run("import sys; sys.exit(3)"), ExitedWithCode(3), "^$");
  EXPECT_EXIT(run("import sys; sys.exit('why')"), ExitedWithCode(1), "^why\n$");
}

TEST(Runtime, AnUnknownBackendIsNamed) {
  EXPECT_EXIT(krait::test::run_program("eval_gone", "pass"), ExitedWithCode(1), "eval_gone");
}

TEST(Runtime, ABackendGoesByItsOwnNameToo) {
  const char* source = "import _krait, sys; sys.exit(_krait.current_backend())";
  EXPECT_EXIT(krait::test::run_program("switch", source), ExitedWithCode(1), "^switch\n$");
  EXPECT_EXIT(krait::test::run_program("gone", "pass"), ExitedWithCode(1), "are: .*switch");
}

TEST(Runtime, ATracebackShowsTheCauseFirst) {
  EXPECT_EXIT(run("try:\n  1 / 0\nexcept Exception as e:\n  raise KeyError('k') from e"),
              ExitedWithCode(1),
              "line 2, in <module>.*ZeroDivisionError.*direct cause.*line 4.*KeyError: 'k'");
}

TEST(Runtime, RepeatedFramesAreCounted) {
  EXPECT_EXIT(run("def f(): f()\nf()"), ExitedWithCode(1), "repeated 99[0-9] more times");
}

TEST(Runtime, AnUncaughtInterruptKillsTheProcessBySignal) {
  EXPECT_EXIT(run("raise KeyboardInterrupt"), KilledBySignal(SIGINT), "KeyboardInterrupt");
}

TEST(Runtime, AFailingHookDoesNotHideTheException) {
  EXPECT_EXIT(run("import sys; sys.excepthook = None; raise KeyError(1)"), ExitedWithCode(1),
              "Error in sys.excepthook.*Original exception was.*KeyError: 1");
}

TEST(Runtime, FinalizersRunAtExitWithTheirGlobals) {
  EXPECT_EXIT(run(R"(
import sys
word = 'goodbye'
class Last:
    def __del__(self): print(word, file=sys.stderr)
last = Last()
)"),
              ExitedWithCode(0), "^goodbye\n$");
}

TEST(Runtime, AnExceptionInAFinalizerIsReportedAndIgnored) {
  EXPECT_EXIT(run("class A:\n  def __del__(self): 1 / 0\nA()"), ExitedWithCode(0),
              "Exception ignored while calling deallocator.*ZeroDivisionError");
}

}  // namespace

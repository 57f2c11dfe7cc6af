"""What works within the limits, and that nothing crashes past them."""

import resource
import subprocess
from pathlib import Path

from support import BACKENDS, LauncherTest

HERE = Path(__file__).parent
ADDRESS_SPACE = 2_000_000 * 1024
STACK = 1 << 20  # an eighth of the usual, so that shallower data overflows it

WITHIN = {
    "200 parentheses": "x = " + "(" * 200 + "1" + ")" * 200,
    "99 indents": "".join(" " * n + "if one:\n" for n in range(99)) + " " * 99 + "x = 1",
    "10,000 terms": "x = " + " + ".join(["one"] * 10_000) + " - 9_999",
    "5,000 elifs": "if not one: pass\n" + "elif not one: pass\n" * 5000 + "else: x = 1",
    "a million elements": "x = len([" + "one, " * 10**6 + "]) // 10**6",
    "70,000 locals": "def f():\n"
    + "".join(f" v{n} = one\n" for n in range(70_000))
    + " return v69999\nx = f()",
}


def limit_memory():
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    resource.setrlimit(resource.RLIMIT_STACK, (STACK, STACK))


class Limits(LauncherTest):
    def outcomes(self, group):
        command = [self.executable, HERE / "past_the_limits.py", group]
        result = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_memory)
        lines = result.stdout.splitlines()
        self.assertEqual(result.returncode, 0, (lines[-1:], result.stderr[-2000:]))
        outcomes = dict(line.partition(" ")[2].rpartition(": ")[::2] for line in lines)
        self.assertNotIn("NameError", outcomes.values())  # a case that is itself wrong
        return outcomes

    def test_within(self):
        for name, source in WITHIN.items():
            (self.folder / "a.py").write_text(f"one = 1\n{source}\nprint(x)")
            for backend in BACKENDS:
                with self.subTest(name, backend=backend):
                    self.assert_prints(self.krait("--eval", backend, "-Xwarmup=0", "a.py"), "1\n")

    def test_deep_source(self):
        kinds = set(self.outcomes("source").values())
        self.assertLessEqual(kinds, {"done", "IndentationError", "RecursionError", "SyntaxError"})

    def test_deep_data(self):
        outcomes = self.outcomes("data")
        for action in ("repr", "hash", "eq", "dumps"):
            self.assertEqual(outcomes[f"{action} of tuple"], "RecursionError")
        ends = {kind for name, kind in outcomes.items() if name.startswith(("free", "collect"))}
        self.assertEqual(ends, {"done"})

    def test_chains_of_native_objects(self):
        outcomes = self.outcomes("chains")
        self.assertEqual(outcomes["next of generator"], "RecursionError")
        self.assertEqual(outcomes["abstract property"], "RecursionError")

    def test_recursion_through_native_code(self):
        self.assertEqual(self.outcomes("recursion")["__repr__"], "RecursionError")
        self.assertEqual(set(self.outcomes("on_small_stacks").values()), {"done"})

    def test_huge_sizes(self):
        outcomes = self.outcomes("sizes")
        for text in (
            "'x' * huge",
            "1 << 10**12",
            "10**10**12",
            "__import__('math').factorial(huge)",
        ):
            self.assertIn(outcomes[text], ("MemoryError", "OverflowError"))

    def test_exhaustion(self):
        self.assertEqual(set(self.outcomes("exhaustion").values()), {"MemoryError"})

    def test_special_methods_dug_out_of_object(self):
        source = """
import gc
attributes = gc.get_referents(object.__dict__)[0]
for name in "__repr__", "__str__", "__hash__", "__getattribute__", "__eq__":
    del attributes[name]
class Left: pass
class Right: pass
class Both(Left, Right): pass
print(str(Both())[:14], Both() in {Both()})
"""
        self.assert_prints(self.krait("-c", source), "<__main__.Both False\n")

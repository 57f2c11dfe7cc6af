"""`krait-inspect step`, apart from its page."""

import json
import signal
import subprocess
import time

from support import InspectorTest

ACROSS_FRAMES = """\
def count():
    yield 1
def divide(x):
    return 1 / x
for item in count():
    print(item)
try:
    divide(0)
except ZeroDivisionError:
    pass
"""

CLOSURE = """\
# A comment.
def outer(x):
    def inner():
        try:
            return 1 / x
        finally:
            pass
    return inner
try:
    outer(0)()
except ZeroDivisionError:
    pass
"""

HOSTILE = """\
def touch(*_):
    print("touched")
class Meta(type):
    __getattribute__ = __repr__ = touch
    __name__ = __mro__ = property(touch)
class Sly(metaclass=Meta):
    __repr__ = __str__ = __getattr__ = __iter__ = __len__ = __index__ = touch
    __dict__ = __class__ = property(touch)
class Items(list):
    __repr__ = __iter__ = __len__ = __getitem__ = touch
class Trouble(Exception):
    __repr__ = __str__ = touch
    args = property(touch)
class Point:
    __repr__ = __getattribute__ = touch
point = Point()
point.x = 10**5000
loop = []
loop.append(loop)
values = Sly(), Items("a"), Trouble(1), {Point: "\\ud800"}
"""


class StepTest(InspectorTest):
    def steps(self, source):
        trace = self.json("step", source)
        for step in trace["steps"]:
            code = trace["codes"][step["code"]]
            (instruction,) = (
                each for each in code["instructions"] if each["offset"] == step["offset"]
            )
            yield step | {"function": code["name"], "name": instruction["name"]}


class Recording(StepTest):
    def test_each_value_is_pushed_and_then_bound(self):
        steps = list(self.steps('i = 1\ns = "Python"\nd = {}\nl = []\n'))[1:9]
        bindings = [["i", "1"], ["s", "'Python'"], ["d", "{}"], ["l", "[]"]]
        for count, (_, text) in enumerate(bindings):
            push, store = steps[2 * count : 2 * count + 2]
            self.assertEqual((push["stack"], push["globals"]), ([text], bindings[:count]))
            self.assertEqual((store["stack"], store["globals"]), ([], bindings[: count + 1]))

    def test_calls_generators_and_exceptions(self):
        steps = list(self.steps(ACROSS_FRAMES))
        failure = "raises ZeroDivisionError('division by zero')"
        self.assertEqual(
            [(step["function"], step["name"], step["note"]) for step in steps if step["note"]],
            [
                ("<module>", "CALL", "calls <function count>"),
                ("count", "RETURN_GENERATOR", "returns <generator count>"),
                ("count", "RETURN_GENERATOR", "is resumed"),
                ("count", "YIELD_VALUE", "yields 1"),
                ("count", "YIELD_VALUE", "is resumed"),
                ("count", "RETURN_VALUE", "returns None"),
                ("<module>", "CALL", "calls <function divide>"),
                ("divide", "BINARY_OP", failure),
                ("<module>", "CALL", failure),
                ("<module>", "RETURN_VALUE", "returns None"),
            ],
        )
        self.assertEqual(
            [(s["name"], s["output"]) for s in steps if s["output"]], [("CALL", "1\n")]
        )
        self.assertIn([["x", "0"]], [step["locals"] for step in steps])

    def test_showing_a_value_runs_none_of_the_programs_code(self):
        steps = list(self.steps(HOSTILE))
        self.assertEqual("".join(step["output"] for step in steps), "")
        names = dict(steps[-1]["globals"])
        self.assertEqual(
            names["values"], "(<Sly>, Items(['a']), Trouble(1), {<class Point>: '\\ud800'})"
        )
        self.assertEqual(names["point"], "<Point x=<int of about 16640 bits>>")
        self.assertEqual(names["loop"], "[[[[…]]]]")


class Lines(StepTest):
    def test_every_step_has_a_line(self):
        steps = list(self.steps(CLOSURE))
        lines = {(step["function"], step["name"]): step["line"] for step in steps}
        self.assertEqual(lines["<module>", "RESUME"], 2)
        self.assertEqual(lines["outer", "MAKE_CELL"], 2)
        self.assertEqual(lines["outer.<locals>.inner", "COPY_FREE_VARS"], 3)
        self.assertEqual(lines["outer.<locals>.inner", "PUSH_EXC_INFO"], 5)
        self.assertNotIn(None, lines.values())

    def test_a_line_starts_once_though_it_makes_calls(self):
        starts = [step["line"] for step in self.steps(ACROSS_FRAMES) if step["starts_line"]]
        self.assertEqual(starts, [1, 3, 5, 1, 2, 6, 5, 7, 8, 3, 4, 9, 10])

    def test_callers(self):
        source = "def down(n):\n    if n:\n        down(n - 1)\ndown(30)"
        steps = list(self.steps(source))
        self.assertEqual(next(s["caller_lines"] for s in steps if s["depth"] == 3), [3, 3, 4])
        self.assertEqual(max((s["depth"], len(s["callers"])) for s in steps), (31, 24))


class Endings(StepTest):
    def test_own_modules_are_recorded_and_the_library_is_not(self):
        (self.folder / "json.py").write_text("mine = 1")
        trace = self.json("step", "import json, fractions\nprint(json.mine)")
        self.assertEqual(set(trace["sources"]), {str(self.program), str(self.folder / "json.py")})

    def test_arguments(self):
        self.program.write_text("import sys; print(sys.argv[1:])")
        self.assertIn("│ ['a', '-b']", self.krait("step", "program.py", "--", "a", "-b").stdout)

    def test_a_program_that_raises_or_exits(self):
        trace = self.json("step", "x = 1\n[][x]", status=1)
        self.assertIn("raises IndexError", trace["steps"][-1]["note"])
        self.assertIn("Traceback", trace["later_output"])
        for call in ("sys.exit(3)", "os._exit(3)"):
            trace = self.json("step", f"import os, sys\nx = 1\n{call}", status=3)
            self.assertIn(["x", "1"], trace["steps"][-1]["globals"])
            self.assertEqual(trace["ending"], "The program exited with status 3.")

    def test_the_limit(self):
        source = "for turn in range(5000):\n    pass\nprint('done')"
        trace = self.json("step", source)
        self.assertEqual((len(trace["steps"]), trace["later_output"]), (10_000, "done\n"))
        self.assertIn("limit of 10,000 steps. --limit raises it", trace["notice"])
        self.assertIsNone(self.json("step", source, "--limit", "30000")["notice"])
        self.assertIn("limit of 5 steps", self.inspect("step", source, "--limit", "5").stdout)

    def test_an_interrupted_program(self):
        self.program.write_text("open('started', 'w').close()\nwhile True:\n    pass")
        for view in ("step", "report"):
            with subprocess.Popen(
                [self.executable, view, "--json", "program.py"],
                cwd=self.folder,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                start_new_session=True,
            ) as inspector:
                while not (self.folder / "started").exists() and inspector.poll() is None:
                    time.sleep(0.05)
                time.sleep(0.2)  # for the inspector to begin waiting
                inspector.send_signal(signal.SIGINT)
                result = json.loads(inspector.communicate(timeout=60)[0])
            self.assertEqual(result["ending"], "The program was interrupted.")
            (self.folder / "started").unlink()

"""The prompt and the debugger, through a pseudo-terminal."""

import shutil

from support import LauncherTest
from terminal_session import Session

UP, TAB, CTRL_C, CTRL_D = "\x1bOA", "\t", "\x03", "\x04"

HOT_LOOP = """\
import krait

def work():
    total = 0
    for turn in range(1000):
        if turn == 500:
            print("quickened:", krait.operations(work) is not None)
            breakpoint()
        total += turn
    print("total:", total)

work()
"""

ENDLESS = [
    "all(True for _ in itertools.count())",
    "exec('while True: pass')",
    "sum(itertools.repeat(1))",
    "0 in itertools.repeat(1)",
    "collections.deque(itertools.count(), 0)",
    "max(itertools.cycle('ab'))",
    "re.match('(a*)*b', 'a' * 99)",
    "pow(3, 3**99999, 7**99999)",
    "time.sleep(999)",
]


class Prompt(LauncherTest):
    def start(self, *arguments, prompt=">>> ", **variables):
        session = Session(self, self.executable, *arguments, **variables)
        session.expect(prompt)
        return session

    def enter(self, session, keys, output):
        session.type(keys, output)
        session.expect(">>> ")

    def test_editing(self):
        session = self.start()
        self.enter(session, "def triple(number):\rreturn 3 * number\r\rtriple(14)\r", "\n42\n")
        self.assertRegex(session.raw, r"\x1b\[[0-9;]+mdef\x1b\[0m")
        self.enter(session, f"{UP} + 1\r", "\n43\n")
        self.enter(session, f"trip{TAB}5)\r", "\n15\n")
        session.type(CTRL_D)
        self.assertEqual(session.status(), 0)

        later = self.start()
        self.enter(later, f"{UP}\r", "NameError")  # the history has lasted, but not the function

    def test_after_a_program(self):
        (self.folder / "a.py").write_text("answer = 42")
        session = self.start("-i", "a.py")
        session.type("exit(answer)\r")
        self.assertEqual(session.status(), 42)

    def test_ctrl_c_interrupts_any_loop(self):
        session = self.start()
        self.enter(session, "import collections, itertools, re, time; 'rea' + 'dy'\r", "ready")
        for loop in ENDLESS:
            session.type(f"print('sta' + 'rted'), {loop}\r", "started\n")
            self.enter(session, CTRL_C, "KeyboardInterrupt")

    def test_help(self):
        session = self.start(PAGER="cat", MANPAGER="cat")
        self.enter(session, "help(len)\r", "Help on built-in function len")
        session.type("help()\r", "help> ")
        session.type("keywords\r", "nonlocal")
        session.expect("help> ")
        self.enter(session, "quit\r", "leaving help")

    def test_without_the_library(self):
        shutil.rmtree(self.use_copy().parent.parent / "python3.14")
        session = self.start()
        session.type("for turn in (1, 2):\n", "... ")
        session.type("    turn * 21\n", "... ")
        self.enter(session, "\n", "21\n42\n")
        self.enter(session, "1 +* 2\n", "SyntaxError")
        session.type("while print('sta' + 'rted') is None: all(iter(object, 0))\n\n", "started")
        self.enter(session, CTRL_C, "KeyboardInterrupt")
        session.type(CTRL_D)
        self.assertEqual(session.status(), 0)
        result = self.krait("-i", stdin="# note\nx = (6,\n7)\nx[0] * x[1]\nif x:\n  'end'")
        self.assertEqual((result.returncode, result.stdout), (0, "42\n'end'\n"))

    def test_errors_at_the_plain_prompt(self):
        for typed, ending in [
            ("def f(x, x): ...\n", "duplicate argument 'x' in function definition"),
            ("x = (1,\n", "SyntaxError: '(' was never closed"),
            ("import sys; sys.tracebacklimit = 1\n(lambda: 1 / 0)()", "line 1, in <lambda>"),
        ]:
            self.assertIn(ending, self.krait("-i", stdin=typed).stderr)

    def test_breakpoint_in_quickened_code(self):
        (self.folder / "a.py").write_text(HOT_LOOP)
        session = self.start("a.py", prompt="quickened: True")
        session.expect("-> breakpoint()")
        session.type("p total, turn\n", "(124750, 500)")
        session.type("next\n", "-> total += turn")
        session.type("total = -374750\n", "(Pdb) ")
        session.type("continue\n", "total: 0")
        self.assertEqual(session.status(), 0)

    def test_pdb_as_a_module(self):
        (self.folder / "a.py").write_text(HOT_LOOP.replace("breakpoint()", "pass"))
        session = self.start("-X", "warmup=0", "-m", "pdb", "a.py", prompt="(Pdb) ")
        session.type("break 9, turn == 700\n", "Breakpoint 1")
        session.type("continue\n", "-> total += turn")
        session.type("where\n", "(9)work()")
        session.type("p turn\n", "700")
        session.type("continue\n", "total: 499500")

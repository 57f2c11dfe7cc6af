"""`krait-inspect compare`."""

import shutil

from support import BUILD, InspectorTest
from terminal_session import Session

NAMES = ["switch", "jit", "quicken -X globals=versioned", "quicken -X globals=indexed"]


class Compare(InspectorTest):
    def test_agreement(self):
        (self.folder / "input").write_text("a b c d e f")
        rows = self.json("compare", "print(set(input().split()))", "--runs=3", "--input=input")
        self.assertEqual([(row["name"], row["agrees"]) for row in rows], [(n, True) for n in NAMES])
        self.assertEqual({(row["status"], len(row["seconds"])) for row in rows}, {(0, 3)})

    def test_disagreement(self):
        result = self.inspect("compare", "import krait; print(krait.current_backend())", "--runs=1")
        self.assertEqual((result.returncode, result.stdout.count("DIFFERS")), (1, 3))
        self.assertIn("-switch\n+quicken\n", result.stdout)
        result = self.inspect("compare", "import os; print(os.getpid())", "--runs=2")
        self.assertIn("varies from run to run", result.stdout)

    def test_an_outside_backend(self):
        shutil.copy(BUILD / "lib/krait/plugins/eval_switch.so", self.folder / "mine.so")
        rows = self.json("compare", "", "--runs=1", "--eval=mine.so")
        self.assertEqual([row["name"] for row in rows], [*NAMES, "mine"])
        self.assert_fails(self.inspect("compare", "", "--eval=gone.so"), 2, "gone.so", "missing")

    def test_a_program_that_fails_everywhere(self):
        result = self.inspect("compare", "1 / 0", "--runs=1")
        self.assertEqual(result.stdout.count("agrees"), 4)
        self.assertIn("ZeroDivisionError", result.stderr)

    def test_progress_is_for_terminals(self):
        self.assertEqual(self.inspect("compare", "", "--runs=2").stderr, "")
        session = Session(self, self.executable, "compare", "--runs=2", "program.py")
        session.expect("] 7/8 quicken")
        session.expect(" ± ")
        self.assertEqual(session.status(), 0)

"""The views of the compiler's stages."""

import subprocess

from support import BUILD, InspectorTest
from terminal_session import Session

STAGES = ("tokens", "ast", "symtable", "code")
VIEWS = (*STAGES, "step", "report", "compare")

CLOSURE = """\
def outer(kept, plain):
    def middle():
        def inner():
            return kept
"""

HOT = """\
def halve(x):
    assert x
    return x * 0.5
print(sum(halve(1.0 + n) for n in range(9)))
def unused(): pass
"""


class Stages(InspectorTest):
    def test_tokens(self):
        tokens = self.json("tokens", "x += 1  # é\n")
        self.assertEqual(
            [(token["type"], token["text"]) for token in tokens[:4]],
            [("NAME", "x"), ("PLUSEQUAL", "+="), ("NUMBER", "1"), ("COMMENT", "# é")],
        )
        self.assertEqual((tokens[1]["start"], tokens[1]["end"]), ([1, 2], [1, 4]))
        self.assertRegex(self.inspect("tokens", "x += 1").stdout, r"1:2-1:4 +PLUSEQUAL +'\+='")

    def test_tree(self):
        statement = self.json("ast", "x + b'y', 1e999")["fields"]["body"][0]
        addition, infinity = statement["fields"]["value"]["fields"]["elts"]
        self.assertEqual((addition["node"], addition["span"]), ("BinOp", [1, 0, 1, 8]))
        self.assertEqual(infinity["fields"]["value"], {"type": "float", "repr": "inf"})
        self.assertIn(
            "    left: Name id='x' ctx=Load 1:0-1:1\n", self.inspect("ast", "x + 0").stdout
        )

    def test_a_deep_tree(self):
        self.assertEqual(self.inspect("ast", "+".join("x" * 3000)).stdout.count("BinOp"), 2999)

    def test_scopes(self):
        outer = self.json("symtable", CLOSURE)["children"][-1]
        kept, plain = outer["symbols"][:2]
        self.assertEqual((kept["scope"], kept["flags"]), ("CELL", ["DEF_PARAM"]))
        self.assertEqual(kept["captured_by"], [{"name": "inner", "line": 3}])
        self.assertEqual((plain["scope"], plain["captured_by"]), ("LOCAL", []))
        self.assertIn("made a cell by inner (line 3)", self.inspect("symtable", CLOSURE).stdout)

    def test_code(self):
        module, halve, *_ = self.json("code", HOT)
        self.assertIn("print", module["names"])
        self.assertEqual((halve["constants"], halve["variables"]), (["0.5"], ["x"]))
        text = self.inspect("code", HOT).stdout
        self.assertRegex(text, r"3 │     return x \* 0.5\n.* LOAD_FAST +x\n")

    def test_quickened_code(self):
        result = self.inspect("code", HOT, "--quickened")
        self.assertRegex(result.stdout, r"BINARY_OP_MULTIPLY_FLOAT +\(\*\) x, 0.5 -> %0")
        self.assertIn("unused line 5, which was not quickened", result.stdout)
        self.assertEqual(result.stderr, "22.5\n")

    def test_colour_is_for_terminals(self):
        for view in STAGES:
            self.assertNotIn("\x1b", self.inspect(view, "x = 1  # \x1b[2J\n").stdout)
            session = Session(self, self.executable, view, "program.py")
            self.assertEqual(session.status(), 0)
            self.assertIn("\x1b[0m", session.raw)
            self.assertNotIn("\x1b[2J", session.raw)

    def test_files_as_people_save_them(self):
        clean = "if 1:\n    é = 'ü'\n"
        for view in (*STAGES, "step"):
            expected = self.inspect(view, clean).stdout
            self.assertIn("é", expected)
            for saved in (f"\ufeff{clean}".replace("\n", "\r\n"), clean.rstrip()):
                self.assert_prints(self.inspect(view, saved), expected)
            self.assertIn(
                "é", self.inspect(view, f"# coding: latin-1\n{clean}".encode("latin-1")).stdout
            )
            self.assertEqual(self.inspect(view, "").returncode, 0)

    def test_a_syntax_error_is_shown_as_the_launcher_shows_it(self):
        for source in ("x = 1\ny = = 2\n", "def f():\n    nonlocal x\n", b"x = '\xff'\n", "x\0"):
            for view in VIEWS:
                result = self.inspect(view, source)
                command = [BUILD / "bin/krait", "program.py"]
                expected = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
                self.assertEqual((result.returncode, result.stderr), (1, expected.stderr))

    def test_mistakes_on_the_command_line(self):
        self.assert_fails(self.krait("ast", "gone.py"), 2, "can't open file", "gone.py")
        self.assert_fails(self.krait("tree", "a.py"), 2, "invalid choice", "symtable")
        self.assert_fails(self.inspect("step", "", "--limit", "0"), 2, "not a positive")
        self.assert_fails(self.inspect("step", "x = 1", "-o", "program.py"), 2, "overwrite")
        self.assert_fails(self.inspect("report", "print(1)", "-o", "gone/a.html"), 2, "can't write")

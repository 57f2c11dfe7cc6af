"""The C++ wrapper. Under the checker, which shows that its own reference counts are right."""

import ast
import re
import subprocess

from installed import FIXTURES, HERE, PREFIX, InstalledTest
from support import BACKENDS

MODES = [*(["--eval", name] for name in BACKENDS), ["-Xchecked", "-Werror"], ["-Xstress=collect"]]


class Binding(InstalledTest):
    def run_checks(self, file):
        for options in MODES:
            with self.subTest(options):
                result = self.krait(*options, HERE / file, PYTHONPATH=str(FIXTURES))
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertNotIn("Warning", result.stderr)

    def test_destructors_run_at_exit(self):
        program = """
import bound, codecs, os
in_globals, os.kept = bound.Journal("first"), bound.Journal("second")
codecs.register(lambda name: None)
"""
        self.assert_prints(self.krait("-c", program, PYTHONPATH=str(FIXTURES)), "")
        for name in "first", "second":
            self.assertEqual((self.folder / name).read_text(), "data")

    def test_everything_that_can_be_bound(self):
        self.run_checks("binding_checks.py")

    def test_closures_and_types_with_a_lifetime(self):
        self.run_checks("lifetime_checks.py")

    def test_a_static_reference_is_harmless_at_exit(self):
        self.assert_prints(self.python("import bound; bound.remember([{}, lambda: 0])"), "")
        self.assert_prints(self.python("import scene; scene.remember([{}], lambda: 0)"), "")

    def test_hierarchies_owners_and_the_standard_types(self):
        self.run_checks("scene_checks.py")

    def test_a_name_that_is_bound_twice(self):
        program = """
import os, sys
for os.environ["MISTAKE"] in "function", "constant":
    try:
        import scene
    except ImportError as error:
        print(error.__cause__, "scene.a" in sys.modules)
del os.environ["MISTAKE"]
import scene.a
print(scene.a.f(), type(scene.make(True)) is scene.BigSquare)
"""
        self.assert_prints(
            self.python(program),
            "parent is bound twice, with the same types of parameters False\n"
            "Point is bound twice False\n1 True\n",
        )

    def test_stubs(self):
        main = (FIXTURES / "scene/__init__.pyi").read_text()
        inner = (FIXTURES / "scene/overloads.pyi").read_text()
        ast.parse(main + inner)
        for text in [
            "class Square(Labelled, Shape):\n    def __init__(self, side: float) -> None: ...",
            "    @corner.setter\n    def corner(self, value: Point) -> None: ...",
            "    @staticmethod\n    def empty() -> Scene: ...",
            "class Colour(enum.Enum):\n    RED = 0\n",
            "def next_colour(colour: Colour=...) -> Colour: ...",
            "def adder(amount: int) -> collections.abc.Callable[[int], int] | None: ...",
            "from . import overloads as overloads",
            "import pathlib\n",
        ]:
            self.assertIn(text, main)
        self.assertIn("def list(self) -> builtins.list[Tree]: ...", main)
        self.assertIn("def Point(self) -> scene.Point: ...", main)
        self.assertIn("class Side(enum.Enum):\n        Left = 1\n", main)
        self.assertIn("@typing.overload\ndef kind(x: scene.Shape) -> str | None: ...", inner)
        self.assertEqual(inner.count("def kind(x: int)"), 1)
        self.assertLess(inner.index("x: int"), inner.index("x: float"))
        self.assertLess(inner.index("x: scene.Square"), inner.index("x: scene.Shape"))

    def compile(self, definitions, *options):
        source = "#include <krait/extension.h>\nstruct Thing {};\n"
        source += f"KRAIT_EXTENSION(wrong, module) {{ {definitions} }}"
        command = ["c++", "-std=c++20", f"-I{PREFIX}/include", *options, "-xc++", "-"]
        result = subprocess.run(
            command, input=source, capture_output=True, text=True, cwd=self.folder
        )
        self.assertNotEqual(result.returncode, 0)
        return result.stderr

    def test_an_unsupported_type_fails_the_build(self):
        errors = self.compile(
            """module.def<"f(x)">([](int*) {});
               module.def<"g()">([]() -> Thing* { return nullptr; });
               module.def<"h(x)">([](std::vector<std::unique_ptr<Thing>>) {});
               struct Pen { std::unique_ptr<Thing> owned; Thing* seen; };
               module.add_class<Pen>("Pen").property<"owned">(&Pen::owned)
                   .field<"seen">(&Pen::seen);""",
            "-fsyntax-only",
        )
        for phrase in "cannot convert this type", "who owns this pointer", "parameter of its own":
            self.assertIn(phrase, errors)
        self.assertEqual(len(re.findall("error: .*could destroy what this member", errors)), 2)
        errors = self.compile('module.def<"f(x)">([](std::vector<Thing>) {});', "-shared", "-fPIC")
        self.assertRegex(errors, "bind_it_with_add_class.*Thing")

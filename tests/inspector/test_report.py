"""`krait-inspect report`, apart from its page, its times and its reasons."""

from support import BUILD, InspectorTest

TROUBLES = """\
from fractions import Fraction
def add(a, b):
    return a + b
def measure(text):
    return len(text)
def double(x):
    return x * 2
for turn in range(1000):
    add(1, Fraction(turn))
for turn in range(100):
    if turn == 90:
        globals()["len"] = str.upper
    measure("a")
    double(turn if turn < 80 else "b")
"""


class Report(InspectorTest):
    def own_sites(self, report):
        own = {file["number"] for file in report["files"] if file["is_own"]}
        return [site for site in report["sites"] if site["file"] in own]

    def counted(self, source, *options):
        """With every run on `quicken`, where sites count."""
        return self.json("report", source, "-X", "warmup=0", *options, KRAIT_EVAL="quicken")

    def test_sites_say_what_went_wrong(self):
        for strategy in ("versioned", "indexed"):
            report = self.counted(TROUBLES, "-X", f"globals={strategy}")
            sites = {(s["function"], s["instruction"]): s for s in self.own_sites(report)}
            addition = sites["add", "BINARY_OP"]
            self.assertIs(self.own_sites(report)[0], addition)
            self.assertEqual((addition["runs"], addition["hits"]), (1000, 0))
            self.assertIn("adds Fraction to int: ", addition["why"])
            self.assertRegex(addition["back_off"], r"\d+ attempts; tries again after \d+ more runs")
            self.assertEqual(sites["measure", "LOAD_GLOBAL"]["why"], "`len` was shadowed")

            product = sites["double", "BINARY_OP"]
            self.assertEqual(
                [product[key] for key in ("specialization", "hits", "misses", "why")],
                [
                    "BINARY_OP_MULTIPLY_INT",
                    79,
                    20,
                    "multiplies str by int, but was specialized for int and int",
                ],
            )

    def test_heat_and_order(self):
        report = self.counted(TROUBLES)
        self.assertEqual(report["files"][0]["heat"]["3"], 2000)  # an addition and a return
        costs = [site["cost"] for site in report["sites"]]
        self.assertEqual(costs, sorted(costs, reverse=True))
        self.assertRegex(self.inspect("report", TROUBLES).stdout, r"program.py:3 add BINARY_OP")

    def test_a_steady_site_stops_counting_until_it_misses(self):
        source = (
            "def double(x):\n    return x * 2\n"
            "for turn in range(300_000):\n    double('b' if turn in (250_000, 250_005) else 1)"
        )
        for steady_runs, hits in [(10, range(10, 200_000)), (0, [299_997])]:
            sites = self.own_sites(self.counted(source, "-X", f"steady_runs={steady_runs}"))
            (product,) = (site for site in sites if site["function"] == "double")
            self.assertEqual((product["misses"], product["general_runs"]), (2, 0))
            self.assertIn(product["hits"], hits)

    def test_start_up_and_the_traceback_are_not_the_programs_work(self):
        for source, status in [("", 0), ("def f():\n    return {}['k']\nf()", 1)]:
            report = self.json("report", source, status=status)
            names = {file["name"] for file in report["files"]}
            self.assertEqual(
                names & {"program.py", "traceback.py", "<frozen site>"}, {"program.py"}
            )
            self.assertEqual([site for site in report["sites"] if site["cost"]], [])

    def test_the_exception_that_ended_it(self):
        source = "import json\ndef f():\n    json.loads('[')\nf()"
        error = self.json("report", source, status=1)["exception"]
        self.assertEqual(
            [error[key] for key in ("type", "message", "file_name", "line", "function")],
            ["JSONDecodeError", "Expecting value: line 1 column 2 (char 1)", "program.py", 3, "f"],
        )
        self.assertIsNone(self.json("report", "exit(1)", status=1)["exception"])
        result = self.inspect("report", "1 / 0")
        self.assertRegex(result.stdout, "^ZeroDivisionError: division by zero at program.py:1")
        self.assertNotIn("inspector", result.stderr)

    def test_files_have_distinct_names(self):
        for package in ("a", "b"):
            (self.folder / package).mkdir()
            for name in ("__init__.py", "utils.py"):
                (self.folder / package / name).write_text("")
        (self.folder / "fractions.py").write_text("")
        source = (
            "import a.utils, b.utils, fractions, json, os, runpy\n"
            "runpy.run_path(os.path.dirname(os.__file__) + '/fractions.py')"
        )
        names = [file["name"] for file in self.counted(source, "--limit=1000")["files"]]
        self.assertEqual(len(names), len(set(names)))
        own = {"a/__init__.py", "a/utils.py", "b/__init__.py", "b/utils.py", "fractions.py"}
        self.assertLess(own | {"json/__init__.py", "python3.14/fractions.py"}, set(names))

    def test_generated_methods_have_their_classes_names(self):
        source = (
            "from dataclasses import dataclass\n"
            "@dataclass\nclass Point:\n    x: int\n@dataclass\nclass Size:\n    x: int\n"
            "repr(Point(1)), Size(1) == Size(2)"
        )
        names = {f["name"] for f in self.counted(source)["functions"] if f["is_own"]}
        self.assertLess({"Point.__init__", "Point.__repr__", "Size.__init__", "Size.__eq__"}, names)

    def test_the_program_and_its_children_have_the_usual_options(self):
        source = (
            "import krait, os, sys\n"
            "print(krait.current_backend(), os.environ.get('KRAIT_EVAL'), sys._xoptions)"
        )
        for variables in ({}, {"KRAIT_EVAL": "quicken"}):
            self.executable = BUILD / "bin/krait"
            plain = self.krait("-c", source, **variables).stdout
            self.executable = BUILD / "bin/krait-inspect"
            self.assertEqual(self.inspect("report", source, "--json", **variables).stderr, plain)

    def test_the_limit(self):
        report = self.json("report", TROUBLES, "--limit", "1")
        self.assertIn("--limit raises it", report["notice"])
        self.assertEqual([file["is_own"] for file in report["files"]], [True, False])

    def test_a_program_that_raises_or_exits(self):
        for ending, status in [("1 / 0", 1), ("exit(3)", 3), ("import os; os._exit(4)", 4)]:
            report = self.json("report", f"{TROUBLES}del len\n{ending}", status=status)
            self.assertEqual(self.own_sites(report)[0]["function"], "add")
        result = self.inspect("report", "import os; os.abort()")
        self.assert_fails(result, 2, "was killed by SIGABRT before its findings were written")

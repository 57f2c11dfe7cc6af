"""`krait-inspect report`, apart from its page."""

from support import InspectorTest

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

    def test_sites_say_what_went_wrong(self):
        for strategy in ("versioned", "indexed"):
            report = self.json("report", TROUBLES, "-X", f"globals={strategy}")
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
        report = self.json("report", TROUBLES)
        self.assertEqual(report["files"][0]["heat"]["3"], 2000)  # an addition and a return
        costs = [site["cost"] for site in report["sites"]]
        self.assertEqual(costs, sorted(costs, reverse=True))
        self.assertRegex(self.inspect("report", TROUBLES).stdout, r"program.py:3 add BINARY_OP")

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

"""What `krait-inspect report` says of compiled code."""

import unittest

from support import BUILD
from test_times import TimesTest

INLINING = """\
def mix(x):
    return ((x * 31 + 7) % 1009 * 17 + x % 13) % 997 + x % 11 + x % 19 + x % 23
def loop():
    total = 0
    for number in range(100_000):
        total += mix(number)
    return total
measure(loop)
"""

HELPERS = """\
import math
def wave(x):
    return math.sin(x) + math.cos(x)
def loop():
    total = 0.0
    for number in range(100_000):
        total += wave(number)
    return total
measure(loop, 0.2)
"""

SURPRISE = """\
def double(x):
    return x + x
def run(value, turns):
    for turn in range(turns):
        double(value)
import time
end = time.thread_time() + 0.1
while time.thread_time() < end:
    run(1, 100_000)
run("a", 10)
"""


@unittest.skipUnless((BUILD / "lib/krait/plugins/eval_jit.so").exists(), "there is no compiler")
class Compiled(TimesTest):
    def source_at(self, report, row):
        return report["files"][row["file_number"]]["lines"][row["line"] - 1].strip()

    def test_an_inlined_call_has_its_own_time(self):
        report, functions, costs = self.profile(INLINING)
        self.assert_near(functions["loop"]["total_seconds"], costs["loop"])
        self.assertGreater(functions["mix"]["own_seconds"], costs["loop"] / 2)
        self.assertEqual(next(iter(self.times_of_line(report, "x * 31")["tiers"])), "jit")
        self.assertIn("loop", [row["function"] for row in report["compilations"]])
        inlined = {row["callee"]: self.source_at(report, row) for row in report["inlined"]}
        self.assertEqual(inlined["mix"], "total += mix(number)")

    def test_a_helper_is_charged_to_the_inlined_call_that_uses_it(self):
        _, functions, costs = self.profile(HELPERS)
        self.assertGreater(functions["wave"]["own_seconds"], costs["loop"] / 2)

    def test_an_exit_has_a_line_and_a_reason(self):
        report = self.json("report", SURPRISE)
        exits = {self.source_at(report, row): row["reason"] for row in report["exits"]}
        self.assertIn(exits["return x + x"], self.inspect("report", SURPRISE).stdout)

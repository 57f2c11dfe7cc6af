"""The times in `krait-inspect report`.

Each program measures its own parts in processor time, so the machine's load does not matter.
"""

import json

from support import InspectorTest

PRELUDE = """\
import json, time
costs = {}
def measure(work, seconds=0.3):
    start = time.thread_time()
    # Reading this clock lets the kernel switch threads between its ticks, where samples are taken.
    while time.thread_time() < start + seconds:
        next_reading = time.monotonic() + 0.05
        while time.monotonic() < next_reading:
            work()
    costs[work.__name__] = time.thread_time() - start
def count():
    total = 0
    for number in range(100_000):
        total += number % 7
"""

MIXED = """\
from fractions import Fraction
items = list(range(300_000))
def search():
    return -1 in items
def use_library():
    for number in range(1, 1000):
        Fraction(number, 7)
measure(search, 0.6)
measure(count)
measure(use_library)
"""

THREADS = """\
import asyncio, hashlib, threading
block = bytes(5_000_000)
def without_gil():
    hashlib.sha256(block)
def in_task():
    sum(range(200_000))
async def task():
    await asyncio.sleep(0)
    measure(in_task)
threads = [threading.Thread(target=measure, args=[work]) for work in (without_gil, count)]
for thread in threads:
    thread.start()
asyncio.run(task())
for thread in threads:
    thread.join()
"""

CHURN = """\
import os, sys, threading
def deep(n):
    return deep(n - 1) if n else measure(count, 0.1)
def generate():
    exec("def made():\\n    sum(range(1_000_000))\\nmade()", {})
def in_thread():
    measure(generate, 0.1)
thread = threading.Thread(target=in_thread)
thread.start()
thread.join()
if os.fork() == 0:
    measure(count, 0.02)
    os._exit(0)
assert os.wait()[1] == 0
deep(600)
"""


class TimesTest(InspectorTest):
    def profile(self, source, *options, **variables):
        """The report, its functions by name, and what the program measured."""
        source = f"{PRELUDE}{source}json.dump(costs, open('costs', 'w'))"
        report = self.json("report", source, *options, **variables)
        functions = {each["name"]: each for each in reversed(report["functions"])}
        return report, functions, json.loads((self.folder / "costs").read_text())

    def assert_near(self, seconds, truth):
        self.assertAlmostEqual(seconds, truth, delta=0.1 * truth)

    def times_of_line(self, report, text):
        file = report["files"][0]
        (number,) = (index + 1 for index, line in enumerate(file["lines"]) if text in line)
        return file["times"][str(number)]


class Sampler(TimesTest):
    def test_code_that_dies_a_fork_and_a_deep_stack(self):
        report, functions, costs = self.profile(CHURN)
        self.assertIn("made", functions)
        # Too deep to be kept whole, it still has both of its ends.
        self.assertGreater(functions["count"]["own_seconds"], costs["count"] / 2)
        last_line = self.times_of_line(report, "deep(600)")
        self.assertEqual(last_line["total_seconds"], functions["deep"]["total_seconds"])


class Shares(TimesTest):
    def test_python_native_code_and_the_library(self):
        for variables in ({}, {"KRAIT_EVAL": "switch"}):
            report, functions, costs = self.profile(MIXED, **variables)
            for name, truth in costs.items():
                self.assert_near(functions[name]["total_seconds"], truth)
            self.assertEqual(report["functions"][0]["name"], "search")
            self.assertEqual(report["functions"][0]["file"], str(self.program))
            self.assert_near(functions["search"]["own_seconds"], costs["search"])
            self.assert_near(self.times_of_line(report, "in items")["own_seconds"], costs["search"])
            self.assert_near(functions["measure"]["total_seconds"], sum(costs.values()))
            self.assertLess(functions["measure"]["own_seconds"], 0.05)

            caller = functions["use_library"]
            self.assert_near(
                caller["own_seconds"] + caller["library_seconds"], costs["use_library"]
            )
            line = self.times_of_line(report, "Fraction(number")
            self.assertGreater(line["library_seconds"], line["own_seconds"])
            self.assertFalse(functions["Fraction.__new__"]["is_own"])
            spots = {spot["function"]: spot["why"] for spot in report["hot_spots"]}
            self.assertRegex(spots["search"], "^searches: a list")
            self.assertEqual(spots["use_library"], "runs the library's `Fraction.__new__`")
        self.assertEqual(list(functions["count"]["tiers"]), ["switch"])

    def test_lines_that_call_nothing(self):
        terms = " + ".join(f"number % {divisor}" for divisor in range(3, 40))
        source = (
            f"def lines():\n    for number in range(20_000):\n        heavy = {terms}\n"
            "        light = number + 1\nmeasure(lines)\n"
        )
        report, _, costs = self.profile(source, KRAIT_EVAL="quicken")
        heavy = self.times_of_line(report, "heavy =")
        self.assertGreater(heavy["own_seconds"], 0.75 * costs["lines"])
        self.assertEqual(next(iter(heavy["tiers"])), "quicken")

    def test_threads_and_tasks(self):
        report, functions, costs = self.profile(THREADS)
        self.assertEqual(len(costs), 3)
        for name, truth in costs.items():
            self.assert_near(functions[name]["total_seconds"], truth)
        self.assert_near(functions["task"]["total_seconds"], costs["in_task"])
        spots = {spot["function"]: spot["why"] for spot in report["hot_spots"] if spot["seconds"]}
        self.assertRegex(spots["in_task"], "^calls native code")

    def test_waiting_is_told_apart(self):
        report, functions, _ = self.profile("def nap():\n    time.sleep(0.2)\nnap()\n")
        self.assertGreater(functions["nap"]["waiting_seconds"], 0.19)
        self.assertLess(functions["nap"]["total_seconds"], 0.05)
        self.assertGreater(self.times_of_line(report, "sleep")["waiting_seconds"], 0.19)
        spots = {spot["function"]: spot["why"] for spot in report["hot_spots"]}
        self.assertRegex(spots["nap"], "^waits")

    def test_speedscope(self):
        report, functions, _ = self.profile("measure(count, 0.1)\n", "--speedscope", "out.json")
        document = json.loads((self.folder / "out.json").read_text())
        self.assertEqual(document["$schema"], "https://www.speedscope.app/file-format-schema.json")
        (profile,) = document["profiles"]
        self.assertEqual((profile["type"], profile["unit"]), ("sampled", "seconds"))
        names = [frame["name"] for frame in document["shared"]["frames"]]
        stacks = [tuple(names[frame] for frame in stack) for stack in profile["samples"]]
        weights = dict(zip(stacks, profile["weights"], strict=True))
        own_seconds = functions["count"]["own_seconds"]
        self.assertAlmostEqual(weights["<module>", "measure", "count"], own_seconds, places=5)
        self.assertAlmostEqual(profile["endValue"], report["seconds"], places=5)
        refusal = self.inspect("report", "", "--speedscope", "program.py")
        self.assert_fails(refusal, 2, "would overwrite the program")

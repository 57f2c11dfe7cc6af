"""The machine-code backend in a whole process: its options, its limits, signals and threads."""

import textwrap
from pathlib import Path

from support import LauncherTest

HOT = """
import gc, krait, os, signal, sys, threading, time

def total(count):
    result = 0
    for i in range(count):
        result += i
    return result

def is_compiled(function):
    return "machine_code" in (krait.operations(function) or [{}])[0]

total(50_000)
"""


class Processes(LauncherTest):
    def run_hot(self, source, *options):
        return self.krait(*options, "-c", HOT + textwrap.dedent(source))

    def test_the_threshold(self):
        source = "print(is_compiled(total))"
        self.assert_prints(self.run_hot(source), "True\n")
        self.assert_prints(self.run_hot(source, "-Xjit=1000000"), "False\n")
        self.assert_fails(self.run_hot(source, "-Xjit=soon"), 1, "jit", "soon")

    def test_stats(self):
        source = """
            def grow(number):
                for _ in range(50_000):
                    number += 2**48

            grow(0)
        """
        report = self.run_hot(source, "--stats").stderr
        self.assertRegex(report, r"compilations +milliseconds +bytes")
        self.assertIn("an int that outgrew 63 bits", report)

    def test_the_listing_has_source_and_instructions(self):
        listing = self.run_hot("krait.disassemble(total)").stdout
        self.assertRegex(listing, r"checked_add .*\n +[0-9a-f]{4}  ")

    def test_names_for_perf(self):
        names = Path(f"/tmp/perf-{int(self.run_hot('print(os.getpid())', '-Xperf').stdout)}.map")
        self.addCleanup(names.unlink)
        self.assertRegex(names.read_text(), r"(?m)^[0-9a-f]+ [0-9a-f]+ py::total:<string>$")

    def test_no_page_is_writable_and_executable(self):
        maps = self.run_hot("print(open('/proc/self/maps').read(), end='')").stdout
        modes = [line.split()[1] for line in maps.splitlines()]
        self.assertIn("r-xp", modes)
        self.assertNotIn("rwxp", modes)

    def test_executable_memory_is_refused(self):
        source = """
            import ctypes, os, sys
            set_rule, refuse_new_code = 65, 1
            if ctypes.CDLL(None).prctl(set_rule, refuse_new_code, 0, 0, 0) != 0:
                sys.exit(77)
            os.execv(sys.executable, [sys.executable, "-c", sys.argv[1]])
        """
        program = HOT + "print(is_compiled(total), total(50_000))"
        result = self.krait("-c", textwrap.dedent(source), program)
        if result.returncode == 77:
            self.skipTest("this kernel has no PR_SET_MDWE")
        self.assert_prints(result, "False 1249975000\n")

    def test_both_sides_of_a_fork_compile(self):
        source = """
            child = os.fork()
            exec(f"def other():\\n return sum(i % {2 + (child == 0)} for i in range(60_000))")
            if child:
                os.waitpid(child, 0)
            print(other(), total(10))
        """
        self.assert_prints(self.run_hot(source), "60000 45\n30000 45\n")

    def test_code_is_freed_with_its_function(self):
        source = """
            def in_use():
                gc.collect()
                return krait.stats()["compiler"][0]["bytes_in_use"]

            exec("def brief():\\n for i in range(50_000): pass")
            brief()
            before = in_use()
            del brief
            print(in_use() < before)
        """
        self.assert_prints(self.run_hot(source, "-Xjit=40000"), "True\n")

    def test_a_huge_function_is_not_compiled(self):
        source = """
            exec("def huge(x):\\n" + " x = x + 1\\n" * 10_000 + " return x")
            print(sum(huge(0) for _ in range(50)), is_compiled(huge))
        """
        self.assert_prints(self.run_hot(source, "-Xjit=5"), "500000 False\n")

    def test_a_large_function_waits_longer_than_a_small_one(self):
        source = """
            exec("def large(x):\\n" + " x = x + 1\\n" * 1500 + " return x")
            print(sum(large(0) for _ in range(3000)), is_compiled(large))
            print(sum(large(0) for _ in range(30_000)), is_compiled(large))
        """
        self.assert_prints(self.run_hot(source), "4500000 False\n45000000 True\n")

    def test_bulky_machine_code_is_not_kept(self):
        source = """
            exec("def bulky(items):\\n" + " a, b, c, d, e, f, g, h, i, j = items\\n" * 1200)
            for items in [(1,) * 10, ["x"] * 10] * 50:
                bulky(items)
            print(len(bulky.__code__.co_code) < 40_000, is_compiled(bulky))
        """
        self.assert_prints(self.run_hot(source, "-Xjit=20"), "True False\n")

    def test_ctrl_c_in_a_tight_loop(self):
        source = """
            signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
            try:
                total(10**15)
            except KeyboardInterrupt:
                print("stopped")
        """
        self.assert_prints(self.run_hot(source), "stopped\n")

    def test_a_thread_or_a_handler_changes_a_global(self):
        source = """
            def stop(*_):
                global is_running
                is_running = False

            def spin():
                while is_running:
                    pass

            is_running = True
            threading.Timer(0.1, stop).start()
            spin()
            is_running = True
            signal.signal(signal.SIGALRM, stop)
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            spin()
            print("stopped")
        """
        self.assert_prints(self.run_hot(source), "stopped\n")

    def test_deep_recursion_of_hot_code(self):
        source = """
            def count(depth):
                return depth and count(depth - 1) + 1

            def chain(depth):
                if depth:
                    yield from chain(depth - 1)
                else:
                    yield 1

            print(sum(count(10) + sum(chain(10)) for _ in range(3000)))
            sys.setrecursionlimit(10**6)
            print(count(300_000), sum(chain(100_000)))
        """
        self.assert_prints(self.run_hot(source), "33000\n300000 1\n")

"""Runs on Krait. The example backend counts the lines that it runs, which shows who has a frame."""

import contextlib
import io
import sys
import threading
import unittest

import krait

LINES = sys.argv.pop()


def counted(function, distance):
    """How many instructions the example backend has run on this line of the function."""
    place = repr(__file__), function.__code__.co_firstlineno + distance
    rows = krait.stats().get("lines", [])
    return sum(row["instructions"] for row in rows if (row["file"], row["line"]) == place)


class Swapping(unittest.TestCase):
    def setUp(self):
        self.first = krait.current_backend()
        self.addCleanup(krait.use_backend, self.first)

    def test_live_frames_leave_and_come_back(self):
        def swap(turn):
            if turn in (100, 130):
                krait.use_backend(LINES if turn == 100 else self.first)

        def loop():
            total = 0
            for turn in range(200):
                total += turn * (swap(turn) or 2)
                pass
            return total

        self.assertEqual(loop(), 39800)
        self.assertEqual(counted(loop, 4), 30)

    def test_suspended_generators(self):
        def numbers():
            for number in range(100):
                yield number + 0

        generator, seen = numbers(), []
        for number in generator:
            seen.append(number)
            if number == 49:
                krait.use_backend(LINES, numbers)
        self.assertEqual(seen, list(range(100)))
        self.assertEqual(counted(numbers, 1), 50 * 2 + 5)  # two a turn, and five to end

    def test_a_throw_into_a_suspended_generator(self):
        def catcher():
            while True:
                try:
                    yield
                except KeyError:
                    yield "caught"

        generator = catcher()
        for _ in range(50):
            next(generator)
        krait.use_backend(LINES)
        self.assertEqual(generator.throw(KeyError), "caught")
        self.assertGreater(counted(catcher, 5), 0)

    def test_other_threads(self):
        def work():
            for turn in range(100):
                if turn == 60:
                    barrier.wait()
                    barrier.wait()
                pass

        barrier = threading.Barrier(2)
        thread = threading.Thread(target=work)
        thread.start()
        barrier.wait()
        krait.use_backend(LINES)
        barrier.wait()
        thread.join()
        self.assertEqual(counted(work, 5), 40)

    def test_pinning(self):
        def pinned():
            return

        def call_often():
            for _ in range(100):
                pinned()

        call_often()
        krait.use_backend(LINES, pinned)
        self.assertEqual(
            [krait.current_backend(pinned), krait.current_backend()], ["lines", self.first]
        )
        call_often()
        krait.use_backend(None, pinned)
        call_often()
        self.assertEqual([counted(pinned, 1), counted(call_often, 2)], [200, 0])

    def test_back_on_quicken_a_loop_is_specialized(self):
        def loop():
            total = 0.0
            for turn in range(100):
                if turn == 10:
                    krait.use_backend("quicken")
                total = total + 0.5

        krait.use_backend("switch")
        loop()
        with contextlib.redirect_stdout(io.StringIO()) as listing:
            krait.disassemble(loop)
        self.assertRegex(listing.getvalue(), r"BINARY_OP_ADD_FLOAT +\(\+\) total, 0.5 -> total")
        names = [row["specialization"] for row in krait.stats()["specializations"]]
        self.assertIn("BINARY_OP_ADD_FLOAT", names)

    def test_portable_listing(self):
        krait.use_backend("switch")
        listing = io.StringIO()
        krait.disassemble(lambda x: x + 1, file=listing)
        self.assertRegex(listing.getvalue(), r"portable bytecode(?s:.*)LOAD_FAST +x\n")

    def test_lists(self):
        self.assertLessEqual({"quicken", "switch"}, set(krait.backends()))
        services = {plugin["name"]: plugin["services"] for plugin in krait.plugins()}
        self.assertEqual(services["parser"], ["parser"])

    def test_bad_input(self):
        self.assertRaisesRegex(
            ValueError, "'fast'; the backends are: .*switch", krait.use_backend, "fast"
        )
        self.assertRaisesRegex(
            ImportError, "gone.so: the plugin is missing", krait.use_backend, "gone.so"
        )
        self.assertRaisesRegex(TypeError, "written in Python", krait.use_backend, "switch", len)
        self.assertEqual(krait.current_backend(), self.first)


unittest.main()

"""`quicken` runs the frames that the chosen backend lends it, and gives them back."""

import dis
import sys
import unittest

import krait
import onlooker


def offset_of_header(function):
    jumps = [each for each in dis.get_instructions(function) if each.opname == "JUMP_BACKWARD"]
    return jumps[0].jump_target


def specializations(function):
    krait.use_backend("quicken", function)
    return {row["operation"] for row in krait.operations(function)}


class Loans(unittest.TestCase):
    def setUp(self):
        self.addCleanup(krait.use_backend, krait.current_backend())
        krait.use_backend(onlooker.__file__)

    def test_a_gift_is_kept_and_specialized(self):
        def add_up(count):
            total = 0.0
            for _ in range(count):
                total = total + 0.5
            return total

        onlooker.lend(add_up.__code__, 0)
        self.assertEqual(add_up(1000), 500)
        self.assertLessEqual(len(onlooker.arrivals()), 2)  # the fallback has it while it is cold
        self.assertIn("BINARY_OP_ADD_FLOAT", specializations(add_up))

    def test_a_loan_comes_back_at_the_header(self):
        def with_for(count):
            total = 0
            for number in range(count):
                total += number
            return total

        def with_while(count):
            total = 0
            while count := count - 1:
                total += count
            return total

        for loop in (with_for, with_while):
            for turns in (1, 100):
                onlooker.lend(loop.__code__, turns)
                self.assertEqual(loop(2000), 1999000)
                first, *others = onlooker.arrivals()
                self.assertEqual((first, set(others)), (0, {offset_of_header(loop)}))
                self.assertAlmostEqual(len(others), 2000 / turns, delta=10)

    def test_the_lender_sees_every_call(self):
        def depth(count):
            return count and depth(count - 1) + 1

        onlooker.lend(depth.__code__, 0)
        self.assertEqual(depth(200), 200)
        self.assertEqual(onlooker.arrivals(), [0] * 201)

    def test_generators_and_exceptions(self):
        def numbers():
            for number in range(100):
                try:
                    yield 10 // (number % 2)
                except ZeroDivisionError:
                    yield 1

        for turns in (0, 3):
            onlooker.lend(numbers.__code__, turns)
            self.assertEqual(sum(number for number in numbers()), 550)

    def test_a_lent_frame_can_be_traced(self):
        def tracer(frame, event, argument):
            lines.append(frame.f_lineno - frame.f_code.co_firstlineno)
            return tracer

        def loop():
            for turn in range(100):
                if turn == 99:
                    sys._getframe().f_trace = tracer
                    sys.settrace(tracer)
            sys.settrace(None)

        lines = []
        onlooker.lend(loop.__code__, 0)
        loop()
        self.assertEqual(lines, [1, 5])


unittest.main()

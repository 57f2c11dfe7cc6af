"""What the builder and each pass make of small functions, as the printed graph shows it."""

import re
import unittest

import krait

SCALE = 7


class Point:
    def __init__(self, x):
        self.x = x


def rows_of(function, *arguments):
    """Those of the code that starts at the function's start."""
    for _ in range(100):
        function(*arguments)
    return [row for row in krait.operations(function) if row["entry"] == 0]


def graph_of(function, *arguments):
    return "\n".join(row["operation"] for row in rows_of(function, *arguments))


def loop_of(function, *arguments):
    """From the header's first phi to the jump back."""
    rows = rows_of(function, *arguments)
    start = next(i for i, row in enumerate(rows) if " = phi " in row["operation"])
    back = ["jump", f"b{rows[start]['block']}"]
    end = next(i for i in range(start, len(rows)) if rows[i]["operation"].split() == back)
    return "\n".join(row["operation"] for row in rows[start:end])


def sum_halves(count, number):
    total = 0.0
    for _ in range(count):
        total += number * 0.5
    return total


def square(x):
    return x * x


class Builder(unittest.TestCase):
    def test_floats_stay_unboxed_in_a_loop(self):
        loop = loop_of(sum_halves, 2, 1.5)
        self.assertIn("float_add", loop)
        self.assertNotRegex(loop, "box|call")

    def test_a_loops_checks_and_loads_are_hoisted(self):
        def sum_x(point, count):
            total = 0
            for _ in range(count):
                total += point.x
            return total

        loop = loop_of(sum_x, Point(1), 2)
        self.assertIn("checked_add", loop)
        self.assertNotIn("load", loop)
        self.assertEqual(re.findall(r"guard \S+", loop), ["guard [thread"])

    def test_a_second_read_costs_nothing(self):
        once = graph_of(lambda point: point.x + 1, Point(1))
        twice = graph_of(lambda point: point.x + point.x, Point(1))
        self.assertEqual(re.findall("guard|load", twice), re.findall("guard|load", once))
        self.assertNotIn("retain", twice)

    def test_a_global_is_a_constant(self):
        self.assertIn("return int(8)", graph_of(lambda: SCALE + 1))

    def test_a_call_is_inlined(self):
        rows = rows_of(lambda x: square(x) + 1, 3)
        products = [row["inlined"] for row in rows if "multiply" in row["operation"]]
        self.assertEqual(products, ["square"])
        self.assertFalse([row for row in rows if "call" in row["operation"]])

    def test_a_tuple_is_made_only_if_it_escapes(self):
        def pair(x):
            return x, x + 1

        def second(x):
            first, last = pair(x)
            return last - first

        self.assertNotIn("call", graph_of(second, 1))
        self.assertIn("call", graph_of(lambda x: (x, x + 1), 1))


class Passes(unittest.TestCase):
    def test_a_phi_with_one_value_is_removed(self):
        def reassigned(count, same):
            while count:
                other = same
                same = other
                count -= 1
            return same

        graph = graph_of(reassigned, 3, 1)
        phis = re.findall(r"(v\d+) = phi (.*)", graph)
        self.assertTrue(phis)
        for name, inputs in phis:
            self.assertGreater(len(set(inputs.split(", ")) - {name}), 1, graph)

    def test_a_dead_node_is_removed(self):
        def unused(x):
            _ = x * 2.0
            _ = 0
            return 1

        self.assertNotIn("float_multiply", graph_of(unused, 1.0))
        self.assertIn("float_multiply", graph_of(lambda x: x * 2.0, 1.0))

    def test_a_test_reads_memory_itself(self):
        self.assertRegex(graph_of(lambda point: point.x, Point(1)), r"guard \[v\d+ \+ 8\] == ")


unittest.main()

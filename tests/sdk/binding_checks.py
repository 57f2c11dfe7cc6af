"""Runs on Krait, with fixtures/bound.cpp."""

import inspect
import unittest
from fractions import Fraction

import bound
from bound import Money, Samples, Tags


class Checks(unittest.TestCase):
    def assert_raises(self, kind, message, function, *arguments, **keywords):
        with self.assertRaises(kind) as caught:
            function(*arguments, **keywords)
        self.assertEqual((type(caught.exception), str(caught.exception)), (kind, message))


class Functions(Checks):
    def test_keywords_and_defaults(self):
        self.assertEqual([bound.add(1, 2), bound.add(b=2, a=5), bound.add(1)], [3, 7, 8])
        self.assertEqual(
            [bound.join(("a", "b")), bound.join("c d".split(), separator="")], ["a, b", "cd"]
        )
        self.assertEqual(bound.count(0, 1, 2), 2)

    def test_description(self):
        self.assertEqual(bound.add.__doc__, "Return the sum.")
        self.assertEqual(str(inspect.signature(bound.add)), "(a, b=7)")
        self.assertEqual(str(inspect.signature(Samples)), "()")

    def test_conversions(self):
        self.assertEqual(bound.echo_unsigned(2**64 - 1), 2**64 - 1)
        self.assertIs(bound.echo_bool(True), True)
        self.assertEqual(bound.echo_bytes(bytearray(b"a\0\xff")), b"a\0\xff")
        self.assertEqual([bound.echo_optional(), bound.echo_optional(Fraction(1, 4))], [None, 0.25])
        self.assertEqual(bound.echo_set(range(3)), {0, 1, 2})
        self.assertEqual(bound.echo_map({"é": [1, Money(2)]}), {"é": (1, Money(2))})
        self.assertEqual(bound.size(memoryview(b"abcd")[1:]), 3)
        self.assertEqual([bound.cents(), bound.cents(Money(3))], [-1, 3])
        self.assertEqual(bound.twice(lambda x: x * x, 3), 81)

    def test_wrong_arguments_are_named(self):
        for message, function, *arguments in [
            ("add() argument 'b' must be int, not str", bound.add, 1, "2"),
            ("add() argument 'a' must be int, not float", bound.add, 1.0),
            ("add() missing required argument 'a' (pos 1)", bound.add),
            ("join() argument 'words' must be an iterable of str, not str", bound.join, "ab"),
            ("join() argument 'words' must hold str, not None", bound.join, [None]),
            (
                "echo_optional() argument 'x' must be float or None, not str",
                bound.echo_optional,
                "",
            ),
            ("echo_map() argument 'x' must hold 2 items, not 1", bound.echo_map, {"a": [1]}),
            ("size() argument 'data' must be a bytes-like object, not str", bound.size, "a"),
            ("Money() argument 'cents' must be int, not list", Money, []),
            ("Samples.push() argument 'value' must be int, not str", Samples().push, ""),
            ("Money.cents must be int, not str", setattr, Money(), "cents", ""),
        ]:
            self.assert_raises(TypeError, message, function, *arguments)
        message = "echo_unsigned() argument 'x' must be between 0 and 18446744073709551615"
        for number in (-1, 2**64):
            self.assert_raises(OverflowError, message, bound.echo_unsigned, number)
        self.assertRaises(OverflowError, bound.add, 2**31)

    def test_exceptions(self):
        self.assert_raises(IndexError, "too far", bound.fail, "range")
        self.assert_raises(bound.Overdrawn, "by 5", bound.fail, "own")
        self.assertTrue(issubclass(bound.Overdrawn, ValueError))
        self.assertRaises(FileNotFoundError, bound.fail, "system")
        self.assertRaises(MemoryError, bound.fail, "memory")
        self.assertRaises(RuntimeError, bound.fail, "with an int")
        self.assertRaises(ZeroDivisionError, bound.twice, lambda x: 1 // x, 2)


class Classes(Checks):
    def test_properties(self):
        money = Money(cents=250)
        self.assertEqual(money.euros, 2)
        money.euros = 3
        self.assertEqual(money.cents, 300)
        self.assert_raises(AttributeError, "cents cannot be deleted", delattr, money, "cents")
        self.assertEqual(Samples().name, "samples")

    def test_operators(self):
        self.assertEqual(3 * -(Money(5) - Money(1)), Money(-12))
        self.assertTrue(Money.zero() < Money(1) != "1")
        self.assertRaises(TypeError, lambda: Money(1) * 3)
        self.assertRaises(TypeError, hash, Money())
        money = alias = Money(1)
        money += Money(2)
        self.assertIs(money, alias)
        self.assertEqual(alias.cents, 3)
        self.assertIs(money.__iadd__(1), NotImplemented)

    def test_subclass(self):
        class Fee(Money):
            def __init__(self, euros):
                super().__init__(100 * euros)

        self.assertEqual(bound.cents(Fee(2)), 200)

    def test_each_instance_is_initialized_once(self):
        self.assertRaisesRegex(
            TypeError, "not been initialized", lambda: Money.__new__(Money).cents
        )
        self.assertRaisesRegex(TypeError, "twice", Money().__init__)
        self.assertRaises(TypeError, Tags)
        self.assertEqual(bytes(Samples.__new__(Samples)), b"")

    def test_iteration_while_it_grows(self):
        samples = Samples()
        samples.push(0)
        for value in samples:
            if value < 999:
                samples.push(value + 1)
        self.assertEqual(list(samples), list(range(1000)))
        self.assertEqual(list(Tags.make()), ["a", "b"])

    def test_a_lent_buffer_does_not_move(self):
        samples = Samples()
        samples.push(1)
        with memoryview(samples) as view:
            view[0] = -5
            self.assertRaises(BufferError, samples.push, 2)
        samples.push(2)
        self.assertEqual(list(samples), [-5, 2])


unittest.main()

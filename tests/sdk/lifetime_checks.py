"""Runs on Krait, with fixtures/lifetimes.c."""

import gc
import inspect
import sys
import unittest
import weakref

import _krait
from lifetimes import closure, counts, fixed_type, heap_type

FUNCTION, METHOD, CLASS_METHOD, GETTER, SETTER = range(5)
WHOLE_SPEC = 112
keeps_types = "checked" in sys._xoptions


def live_closures():
    gc.collect()
    return counts()[0]


class Closures(unittest.TestCase):
    def setUp(self):
        self.before = live_closures()

    def assert_all_freed(self):
        self.assertEqual(live_closures(), self.before)

    def test_each_has_its_own_data_and_strings(self):
        first = closure(None, "first(a, b=1)", FUNCTION, max, False)
        second = closure(None, "second(a, b=1)", FUNCTION, min, False)
        self.assertEqual([first(1, 2), second(b=2, a=1)], [(2, max), (1, min)])
        self.assertEqual((first.__name__, str(inspect.signature(first))), ("first", "(a, b=1)"))
        self.assertIs(type(first), type(len))
        self.assertIsNone(_krait.overloads(first))
        del first, second
        self.assertEqual(counts()[0], self.before)

    def test_a_cycle_through_the_data(self):
        items = []
        items.append(closure(None, "f(x)", FUNCTION, items.append, False))
        del items
        self.assert_all_freed()

    def test_the_data_is_destroyed_after_a_failure(self):
        self.assertRaises(SystemError, closure, None, "f(self)", METHOD, len, False)
        many = ", ".join(f"a{i}" for i in range(17))
        self.assertRaises(SystemError, closure, None, f"f({many})", FUNCTION, len, False)
        self.assert_all_freed()

    def test_a_warm_site_meets_another_signature(self):
        def call(function):
            return function(-1)[0]

        for _ in range(300):
            self.assertEqual(call(closure(None, "f(x)", FUNCTION, abs, False)), 1)
        self.assertRaises(TypeError, call, closure(None, "f(x, y)", FUNCTION, abs, False))

    def test_operators_and_properties_of_an_immutable_type(self):
        fixed = fixed_type(WHOLE_SPEC, None, None)
        closure(fixed, "__add__(self, other)", METHOD, lambda self, other: other, True)
        closure(fixed, "kind", GETTER, type, True)
        for number in range(300):
            self.assertEqual(((fixed() + number)[0], fixed().kind[0]), (number, fixed))

    def test_a_method_that_deletes_itself(self):
        for signature, role, use in [
            ("__neg__(self)", METHOD, lambda instance: -instance),
            ("size", GETTER, lambda instance: instance.size),
        ]:
            cls = heap_type("m.C", None, None, False)
            name = signature.removesuffix("(self)")
            calls = iter(range(300, 0, -1))

            def act(self, name=name, calls=calls):
                if next(calls) == 1:
                    delattr(type(self), name)
                return counts()[0]

            closure(cls, signature, role, act, True)
            results = {use(cls()) for _ in range(300)}
            self.assertEqual(results, {(self.before + 1, act)})
            self.assert_all_freed()


class Types(unittest.TestCase):
    def test_its_strings_are_copied(self):
        cls = heap_type("outer.inner.Name", None, None, False)
        self.assertEqual(repr(cls), "<class 'outer.inner.Name'>")
        self.assertEqual((cls.__module__, cls.__doc__), ("outer.inner", "outer.inner.Name"))

    def test_it_is_freed_with_its_methods_and_instances(self):
        before = live_closures()
        cls = heap_type("m.Loop", None, None, True)
        closure(cls, "method(self)", METHOD, cls, True)
        closure(cls, "part", GETTER, cls, True)
        closure(cls, "part", SETTER, cls, True)
        cls.instance = cls()
        bound, alive = cls().method, weakref.ref(cls)
        del cls
        self.assertEqual(live_closures(), before + 3)
        del bound
        self.assertEqual(live_closures(), before + (3 if keeps_types else 0))
        self.assertEqual(alive() is not None, keeps_types)

    def test_clear_breaks_a_cycle(self):
        cls = heap_type("m.Loop", None, None, True)
        gc.collect()
        before = counts()[1]
        cls()
        gc.collect()
        self.assertEqual(counts()[1], before + 1)

    def test_several_bases(self):
        class Mixin:
            def greet(self):
                return "hello"

        loop = heap_type("m.Loop", None, None, True)
        both = heap_type("m.Both", (Mixin, loop), None, False)
        self.assertEqual((both.__mro__, both.__base__), ((both, Mixin, loop, object), loop))
        self.assertEqual(both().greet(), "hello")
        self.assertRaisesRegex(TypeError, "not safe", object.__new__, both)
        self.assertRaisesRegex(TypeError, "conflict", heap_type, "m.C", (loop, dict), None, False)
        self.assertRaisesRegex(TypeError, "mutable base", fixed_type, WHOLE_SPEC, (Mixin,), None)
        first = fixed_type(WHOLE_SPEC, None, None)
        self.assertEqual(fixed_type(WHOLE_SPEC, (first, list), None)("ab"), ["a", "b"])

    def test_a_metaclass(self):
        class Meta(type):
            def __len__(cls):
                return 7

        for cls in heap_type("m.C", None, Meta, False), fixed_type(WHOLE_SPEC, None, Meta):
            self.assertEqual((type(cls), len(cls), type(cls())), (Meta, 7, cls))
            self.assertIs(type(heap_type("m.D", (cls,), None, False)), Meta)
        self.assertRaises(TypeError, heap_type, "m.C", None, int, False)

    def test_what_lies_past_the_size_is_not_read(self):
        cls = fixed_type(48, (list,), int)  # it ends before `destroy`, which would abort
        self.assertEqual((cls.__bases__, type(cls())), ((object,), cls))
        self.assertRaisesRegex(SystemError, "size", fixed_type, 8, None, None)


unittest.main()

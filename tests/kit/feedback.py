"""`quicken` records what another backend asks it to."""

import dis
import gc
import unittest
import weakref

import krait
import onlooker

SMALL_INT, BOXED_INT, IMMEDIATE_FLOAT, BOXED_FLOAT, NO_NUMBER = 1, 2, 4, 8, 16


def observed(function):
    krait.use_backend("quicken", function)
    onlooker.want_feedback(function.__code__, True)
    return function


def seen(function, name):
    (offset,) = (each.offset for each in dis.get_instructions(function) if each.opname == name)
    return onlooker.site(function.__code__, offset)


class Feedback(unittest.TestCase):
    def test_operands_and_their_forms(self):
        add = observed(lambda x: x + 1)
        self.assertIsNone(seen(add, "BINARY_OP"))
        for value in [1] * 100 + [2**70, 0.5]:
            add(value)
        forms = SMALL_INT | BOXED_INT | IMMEDIATE_FLOAT
        self.assertEqual(seen(add, "BINARY_OP"), ((forms, [int, float]), (SMALL_INT, [int])))

    def test_a_store_has_its_container_and_key(self):
        @observed
        def store(container, key):
            container[key] = None

        store({}, 1e50)
        self.assertEqual(seen(store, "STORE_SUBSCR"), ((NO_NUMBER, [dict]), (BOXED_FLOAT, [float])))

    def test_many_classes(self):
        read = observed(lambda owner: owner.x)
        classes = [type(name, (), {"x": 1}) for name in "ABCDEF"]
        for cls in classes * 20:
            read(cls())
        self.assertEqual(seen(read, "LOAD_ATTR"), (NO_NUMBER, [*classes[:4], ...]))

    def test_callees(self):
        class Owner:
            def method(self, value):
                pass

        call = observed(lambda callee: callee([]))
        for callee in [len, Owner().method, list.copy, tuple] * 20:
            call(callee)
        callees = [len, Owner.method, list.copy, tuple]
        self.assertEqual(seen(call, "CALL"), (callees, [Owner.method.__code__]))

    def test_nothing_is_kept_alive(self):
        make = observed(lambda cls: cls().x)
        cls = type("Mortal", (), {"x": 1})
        reference = weakref.ref(cls)
        make(cls)
        del cls
        gc.collect()
        self.assertIsNone(reference())
        self.assertEqual(seen(make, "LOAD_ATTR"), (NO_NUMBER, [None]))
        self.assertEqual(seen(make, "CALL"), ([None], []))

    def test_it_starts_and_stops_in_hot_code(self):
        def negate(x):
            return -x

        def run_on(value):
            for _ in range(100):
                negate(value)

        run_on(0.5)
        observed(negate)
        run_on(1)
        onlooker.want_feedback(negate.__code__, False)
        run_on(2**70)
        self.assertEqual(seen(negate, "UNARY_NEGATIVE"), (SMALL_INT, [int]))

    def test_heat_counts_calls_and_turns(self):
        @observed
        def loop(count):
            while count:
                count -= 1

        for _ in range(10):
            loop(30)
        self.assertEqual(onlooker.heat(loop.__code__), 10 + 10 * 30)


unittest.main()

"""Every way to change a class, a name or a function reaches its watchers, from hot code too."""

import builtins
import functools
import gc
import types
import unittest
import weakref

from onlooker import Watch


class Watchers(unittest.TestCase):
    def assert_noticed(self, watch, change):
        self.assertEqual(watch.notices, 0)
        change()
        self.assertEqual(watch.notices, 1)

    def test_a_class_and_its_bases(self):
        changes = [
            lambda: setattr(Child, "x", 1),
            lambda: setattr(Base, "x", 1),
            lambda: delattr(Base, "x"),
            lambda: setattr(Child, "__bases__", (Other,)),
            lambda: setattr(Child(), "new_to_the_shape", 1),
            lambda: gc.get_referents(Child.__dict__)[0].update(x=2),
        ]
        for change in changes:
            Base, Other = type("Base", (), {"x": 0}), type("Other", (), {})
            Child = type("Child", (Base,), {})
            watch = Watch()
            watch.of_class(Child)
            Other.x = 1
            self.assert_noticed(watch, change)

    def test_a_name(self):
        class Key(str):
            pass

        changes = [
            lambda: names.update(x=2),
            lambda: names.pop("x"),
            lambda: names.popitem(),
            lambda: names.clear(),
            lambda: names.__ior__({"x": 2}),
            lambda: names.__setitem__(Key("x"), 2),
            lambda: setattr(module, "x", 2),
            lambda: delattr(module, "x"),
            lambda: exec("x = 2", names),
            lambda: exec("from math import pi as x", names),
        ]
        for change in changes:
            module = types.ModuleType("watched")
            names = vars(module)
            names.update(__builtins__=builtins, x=1)
            watch = Watch()
            self.assertTrue(watch.of_name(names, "x"))
            names["__doc__"] = "another name"
            self.assert_noticed(watch, change)

    def test_a_name_that_is_unbound(self):
        for change in (dict.setdefault, lambda names, key: names.update({key: 1})):
            names, watch = {}, Watch()
            watch.of_name(names, "x")
            self.assert_noticed(watch, functools.partial(change, names, "x"))

    def test_stores_that_have_been_specialized(self):
        for store in ("x = value", "x += 'more'", "names['x'] = value", "module.x = value"):
            module = types.ModuleType("watched")
            names = vars(module)
            names.update(x="a" * 1000, names=names, module=module)
            exec(f"def store(value):\n global x\n {store}", names)
            for turn in range(300):
                watch = Watch()
                if turn % 100 == 99:
                    watch.of_name(names, "x")
                    self.assert_noticed(watch, lambda: names["store"]("new"))  # noqa: B023
                else:
                    names["store"]("new")

    def test_the_old_value_outlives_the_notice(self):
        class Old:
            def __del__(self):
                seen.append(watch.notices)

        names, seen, watch = {"x": Old()}, [], Watch()
        watch.of_name(names, "x")
        names["x"] = None
        self.assertEqual(seen, [1])

    def test_odd_keys_are_refused(self):
        self.assertFalse(Watch().of_name({1: 2}, "x"))

    def test_a_function(self):
        code = (lambda: None).__code__
        for name, value in [("__code__", code), ("__defaults__", ()), ("__kwdefaults__", {})]:

            def function():
                pass

            watch = Watch()
            watch.of_function(function)
            function.__name__ = "renamed"
            self.assertEqual(watch.notices, 0)
            setattr(function, name, value)
            self.assertEqual(watch.notices, 1)

    def test_death_is_a_change(self):
        things = [type("Mortal", (), {}), lambda: None, {}]
        references = [weakref.ref(thing) for thing in things[:2]]
        watches = [Watch(), Watch(), Watch()]
        watches[0].of_class(things[0])
        watches[1].of_function(things[1])
        watches[2].of_name(things[2], "x")
        things.clear()
        gc.collect()
        self.assertEqual([each() for each in references], [None, None])
        self.assertEqual([watch.notices for watch in watches], [1, 1, 1])

    def test_each_hears_once_and_may_leave(self):
        names, watches = {}, [Watch() for _ in range(4)]
        for watch in watches:
            watch.of_name(names, "x")
        del watch, watches[1], watches[-1]
        names["x"] = 1
        names["x"] = 2
        self.assertEqual([watch.notices for watch in watches], [1, 1])


unittest.main()

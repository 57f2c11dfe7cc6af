"""`-X checked`, on a module that was built with no thought of it."""

from installed import InstalledTest

SOUND = """
from careless import *
thing, box = [], Box()
for turn in range(30):
    remember(thing)
    push(thing)
    box.put(thing)
    box.put([thing])
    Parcel().put(thing)
    assert nap(pop()) is thing
    assert isinstance(swallow(lambda: 1 / 0), ZeroDivisionError)
    swallow(lambda: box.put(None))
    assert recall() == (thing,)
    crate = Crate()
    crate.put([turn])
    assert crate.get() == crate.hand_over() == [turn]
    assert call_while_napping(lambda: push(thing))
    shorten()
forget()
print("sound")
"""


class Checked(InstalledTest):
    def check(self, statement):
        return self.python(f"from careless import *\n{statement}", "-X", "checked")

    def test_sound_code_passes_in_silence(self):
        self.assert_prints(self.python(SOUND, "-X", "checked"), "sound\n")

    def test_a_reference_out_of_sight_looks_leaked_but_may_be_released(self):
        result = self.check("x = []\nfor _ in range(3): hide(x)")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("careless.hide() leaked", result.stderr)

    def test_leaks(self):
        for statement, culprit, kind in [
            ("leak_argument([])", "leak_argument", "list"),
            ("leak_result()", "leak_result", "dict"),
            ("swallow(leak_on_error)", "leak_on_error", "list"),
            ("box = Box(); box.put({1}); box.put_and_leak([])", "Box.put_and_leak", "set"),
        ]:
            with self.subTest(statement):
                result = self.check(statement)
                message = f"RuntimeWarning: careless.{culprit}() leaked a reference to a '{kind}'"
                self.assertEqual((result.returncode, result.stderr.count("Warning")), (0, 1))
                self.assertIn(message, result.stderr)

    def test_releases_too_many(self):
        for name in ("release_argument([])", "release_twice()", "return_borrowed([])"):
            with self.subTest(name):
                culprit = f"SystemError: careless.{name.partition('(')[0]}() released"
                self.assert_fails(self.check(name), 1, culprit, "'list' object twice")

    def test_the_object_survives_a_release_too_many(self):
        program = "x = [1]\nfor _ in range(9): swallow(lambda: release_argument(x))\nprint(x)"
        self.assert_prints(self.check(program), "[1]\n")

    def test_a_borrowed_field_or_static_is_returned(self):
        for preparation, culprit in [
            ("one = Box(); one.put([7]); get = one.get_borrowed", "Box.get_borrowed"),
            ("one = Parcel(); one.put([7]); get = one.get_borrowed", "Parcel.get_borrowed"),
            ("one = Crate(); one.put([7]); get = one.get_borrowed", "Crate.get_borrowed"),
            ("one = Crate(); one.put(x := [7]); get = one.get_borrowed", "Crate.get_borrowed"),
            ("remember(7); get = recall_borrowed", "recall_borrowed"),
        ]:
            with self.subTest(preparation):
                result = self.check(f"{preparation}\nfor _ in range(9): swallow(get)\nget()")
                self.assert_fails(result, 1, f"SystemError: careless.{culprit}()", "only borrowed")

    def test_a_function_that_was_trusted_is_watched_again(self):
        program = """
one, kept = Crate(), [[7]] * 9
for _ in range(200): one.get_borrowed()
one.put(kept[0])
for _ in range(2): one.get_borrowed()
"""
        self.assert_fails(self.check(program), 1, "Crate.get_borrowed()", "only borrowed")

    def test_the_work_of_a_call_is_bounded(self):
        for count, step, most_looks in [
            (3000, "new = Rack(); new.add(rack); rack = new", 50),
            (20000, "rack.add([])", 2000),
        ]:
            with self.subTest(step):
                result = self.check(
                    f"import gc; gc.disable(); rack = Rack()\n"
                    f"for _ in range({count}): {step}\nprint(looks())"
                )
                self.assertEqual((result.returncode, result.stderr), (0, ""))
                self.assertLess(int(result.stdout), count * most_looks)

    def test_use_without_the_gil(self):
        result = self.check("call_without_gil(lambda: [1])")
        self.assert_fails(result, 1, "careless.call_without_gil() called call without the GIL")
        result = self.check("release_without_gil([])")
        self.assert_fails(result, 1, "release_without_gil() retained or released a 'list' object")
        self.assert_fails(self.check("ask_from_own_thread(1)"), 0, "is_callable without the GIL")

    def test_result_against_error_state(self):
        self.assert_fails(
            self.check("fail_silently()"), 1, "careless.fail_silently() returned null"
        )
        result = self.check("succeed_loudly()")
        self.assert_fails(result, 1, "careless.succeed_loudly() returned a result", "left over")

    def test_nothing_is_checked_without_the_option(self):
        self.assert_prints(self.python("import careless; careless.leak_result()"), "")

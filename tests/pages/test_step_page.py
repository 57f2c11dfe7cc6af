"""The page of `krait-inspect step`, in Chromium."""

from page_test import MARKUP, PageTest

STEPS = """\
i = 1
s = "Python"
def shout(text):
    return "é" + text.upper()
print(shout(s))
"""

CLOSURE = """\
from helpers.numbers import invert
def outer(x):
    def inner():
        try:
            return invert(x)
        finally:
            print("leaving")
    return inner
for x in (1, 0):
    try:
        outer(x)()
    except ZeroDivisionError:
        pass
if x:
    print("never")
"""


class StepPage(PageTest):
    view = "step"

    def open_closure(self):
        (self.folder / "helpers").mkdir()
        (self.folder / "helpers/numbers.py").write_text("def invert(x):\n    return 1 / x\n")
        return self.open(CLOSURE)

    def assert_state(self, instruction, stack, names):
        texts = self.browser.texts
        self.assertEqual(
            (texts("#bytecode .current .opcode"), texts("#stack .value"), texts("#names .binding")),
            ([instruction], stack, names),
        )

    def test_stepping_with_keys(self):
        page = self.open(STEPS)
        page.press("ArrowRight")
        self.assert_state("LOAD_SMALL_INT", ["1"], [])
        page.press("ArrowRight")
        self.assert_state("STORE_NAME", [], ["i = 1"])
        page.press("ArrowDown")
        self.assertEqual(page.texts("#names .changed"), ["s = 'Python'"])
        page.press("ArrowLeft")
        self.assert_state("LOAD_CONST", ["'Python'"], ["i = 1"])
        self.assertEqual((page.texts("#source mark"), page.texts("#output")), (['"Python"'], [""]))
        page.press("End")
        self.assertEqual(
            page.texts("#output, #ending"), ["The program ended normally.", "éPYTHON\n"]
        )
        page.press("Home")
        self.assertEqual((page.texts("#output"), page.texts("#counter")), ([""], ["1 of 26"]))

    def test_stepping_with_the_mouse(self):
        page = self.open(STEPS)
        page.click("#forward")
        page.click("#forward")
        page.click("#back")
        self.assertEqual(page.texts("#counter"), ["2 of 26"])
        page.click("#slider", across=0.5)
        self.assertIn(page.texts("#counter")[0], ("13 of 26", "14 of 26"))
        page.click("#source .row", 3)
        self.assertEqual(page.texts("#calls .code"), ["shout", "<module>"])
        page.click("#bytecode .row", 3)
        self.assertEqual(page.texts("#source mark"), ["text.upper"])  # past a two-byte character

    def test_the_limit_is_stated(self):
        page = self.open(STEPS, "--limit=3")
        self.assertIn("limit of 3 steps", page.texts("#notice:not([hidden])")[0])

    def test_a_line_is_always_marked(self):
        counts = self.open_closure().evaluate(
            "steps.map((_, i) => (go(i), byId('source').querySelectorAll('.current').length))"
        )
        self.assertGreater(len(counts), 100)
        self.assertEqual(set(counts), {1})

    def test_the_menu_of_files_and_the_call_stack(self):
        page = self.open_closure()
        self.assertEqual(page.texts("#files option"), ["helpers/numbers.py", "program.py"])
        page.choose("#files", 0)
        page.click("#source .row", 1)
        self.assertEqual(
            page.texts("#calls .entry > *"),
            [
                *("invert", "helpers/numbers.py:2"),
                *("outer.<locals>.inner", "program.py:5"),
                *("<module>", "program.py:11"),
            ],
        )
        self.assert_has_light_and_dark()
        self.assert_fits_a_narrow_window()
        page.click("#calls .entry", 1)
        self.assertEqual(page.texts("#source mark"), ["invert(x)"])

    def test_a_click_goes_to_where_the_line_next_starts(self):
        page = self.open_closure()
        for value, message in [
            (1, ""),
            (0, ""),
            (1, "Line 11 runs no more, so this is its first time."),
        ]:
            page.click("#source .row", 10)
            self.assertEqual(page.texts("#source mark, #message"), [message, "outer"])
            self.assertIn(f"x = {value}", page.texts("#names .binding"))
        place = page.texts("#counter")
        page.click("#source .row", 14)
        self.assertEqual(page.texts("#counter, #message"), [*place, "Line 15 never ran."])

    def test_the_panes_follow_what_changed(self):
        names = "".join(f"name_{number} = {number}\n" for number in range(60))
        page = self.open(f"{names}last = [{'name_0, ' * 25}name_59]\nname_0 = -1")
        page.click("#source .gutter", 60)
        for _ in range(25):
            page.press("ArrowRight")
        self.assertEqual(page.texts("#source mark"), ["name_59"])
        for selector in ("#source mark", "#bytecode .current", "#stack .changed"):
            self.assert_in_view(selector)
        for binding in ("last = [0", "name_0 = -1"):
            while not "".join(page.texts("#names .changed")).startswith(binding):
                page.press("ArrowRight")
            self.assert_in_view("#names .changed")
        self.assert_in_view("#source .current .gutter")

    def test_the_address_keeps_the_step(self):
        page = self.open(STEPS)
        page.press("PageDown")
        self.assertEqual(page.evaluate("location.hash"), "#step=11")
        page.reload()
        self.assertEqual(page.texts("#counter"), ["11 of 26"])
        page.evaluate("new Promise(done => { onhashchange = done; location.hash = 'step=999' })")
        self.assertEqual(page.texts("#counter"), ["26 of 26"])

    def test_markup_stays_text(self):
        page = self.open(f"x = {MARKUP!r}\nprint(x)\nraise ValueError(x)", status=1)
        page.press("End")
        self.assertIn(MARKUP, page.texts("#source")[0])
        self.assertEqual(page.texts("img"), [])
        self.assertEqual(page.texts("#names .binding"), [f"x = {MARKUP!r}"])
        self.assertIn(f"ValueError: {MARKUP}", page.texts("#output")[0])

    def test_an_empty_program(self):
        self.assertEqual(self.open("").texts("#counter"), ["1 of 3"])

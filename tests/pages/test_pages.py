"""The inspector's pages in a real browser. With SCREENSHOTS=FOLDER, it saves pictures of them."""

import os
import re
from pathlib import Path

from browser import Browser
from support import InspectorTest

STEPS = """\
i = 1
s = "Python"
def shout(text):
    return "é" + text.upper()
print(shout(s))
"""

SITES = """\
from fractions import Fraction
def add(a, b):
    return a + b
def double(x):
    return x * 2
for turn in range(9000):
    add(1, Fraction(1, 2))
    double(turn)
"""

MARKUP = "</script><img src=x onerror=alert(1)><!--<script>"


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


class Pages(InspectorTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, view, source, *options, status=0):
        result = self.inspect(view, source, "-o", "page.html", *options)
        self.assertEqual(result.returncode, status, result.stderr)
        self.browser.open(self.folder / "page.html")
        return self.browser

    def tearDown(self):
        self.assertEqual(self.browser.heard("Runtime.exceptionThrown"), [])
        requests = [
            each["request"]["url"] for each in self.browser.heard("Network.requestWillBeSent")
        ]
        self.assertEqual(requests, [(self.folder / "page.html").as_uri()])

    def assert_state(self, instruction, stack, names):
        texts = self.browser.texts
        self.assertEqual(
            (texts("#bytecode .current .opcode"), texts("#stack .value"), texts("#names .binding")),
            ([instruction], stack, names),
        )

    def test_stepping_with_keys(self):
        page = self.open("step", STEPS)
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
        page = self.open("step", STEPS)
        page.click("#forward")
        page.click("#forward")
        page.click("#back")
        self.assertEqual(page.texts("#counter"), ["2 of 26"])
        page.click("#slider", across=0.5)
        self.assertIn(page.texts("#counter")[0], ("13 of 26", "14 of 26"))
        page.click("#source .row", 3)
        self.assertEqual(page.texts("#calls"), ["shout ‹ <module>"])
        page.click("#bytecode .row", 3)
        self.assertEqual(page.texts("#source mark"), ["text.upper"])  # past a two-byte character

    def test_the_limit_is_stated(self):
        page = self.open("step", STEPS, "--limit=3")
        self.assertIn("limit of 3 steps", page.texts("#notice:not([hidden])")[0])

    def test_clicking_through_a_report(self):
        page = self.open("report", SITES)
        entry = [why.startswith("adds Fraction to int") for why in page.texts(".entry .why")].index(
            True
        )
        page.click(".entry", entry)
        self.assertEqual(page.texts("#source .current .site.poor"), ["a + b"])
        self.assertIn("tries again after", page.texts("#details .current")[0])
        page.click("#source .row:nth-child(5) .site.good")
        cells = page.texts("#details .current td")
        self.assertEqual(cells[:5], ["x * 2", "BINARY_OP_MULTIPLY_INT", "8,999", "0", "0"])
        cold, hot = page.evaluate(
            "[0, 2].map(row => +byId('source').children[row].style.getPropertyValue('--heat'))"
        )
        self.assertLess(10 * cold, hot)

        library = [name.split()[0].endswith("/fractions.py") for name in page.texts("option")]
        page.evaluate(f"byId('files').selectedIndex = {library.index(True)}")
        page.evaluate("byId('files').dispatchEvent(new Event('change'))")
        self.assertIn("class Fraction(", page.texts("#source")[0])

    def test_markup_stays_text(self):
        source = f"x = {MARKUP!r}\nprint(x)\nraise ValueError(x)"
        for view in ("step", "report"):
            page = self.open(view, source, status=1)
            page.press("End")
            self.assertIn(MARKUP, page.texts("#source")[0])
            self.assertEqual(page.texts("img"), [])
            if view == "step":
                self.assertEqual(page.texts("#names .binding"), [f"x = {MARKUP!r}"])
                self.assertIn(f"ValueError: {MARKUP}", page.texts("#output")[0])

    def test_an_empty_program(self):
        self.assertEqual(self.open("step", "").texts("#counter"), ["1 of 3"])
        self.assertIn("ended normally", self.open("report", "").texts("#ending")[0])

    def test_light_and_dark(self):
        for view, source in (("step", STEPS), ("report", SITES)):
            page = self.open(view, source)
            page.press("PageDown")
            page.press("PageDown")
            for scheme, sign in (("light", 1), ("dark", -1)):
                page.use_scheme(scheme)
                paper, ink = page.evaluate(
                    "{ const style = getComputedStyle(document.querySelector('section'));"
                    "[style.backgroundColor, style.color] }"
                )
                self.assertGreater(sign * (brightness(paper) - brightness(ink)), 150)
                if folder := os.environ.get("SCREENSHOTS"):
                    Path(folder, f"{view}-{scheme}.png").write_bytes(page.screenshot())

"""The page of `krait-inspect report`, in Chromium."""

import re
import unittest

from page_test import MARKUP, PageTest
from support import BUILD

COMPILED = """\
def double(x):
    return x + x
def run(value, turns):
    for turn in range(turns):
        double(value)
import time
end = time.thread_time() + 0.1
while time.thread_time() < end:
    run(1, 100_000)
run("a", 10)
"""

SITES = """\
from fractions import Fraction
def add(a, b):
    return a + b
def double(x):
    return x * 2
for turn in range(2000):
    add(1, Fraction(1, 2))
    double(turn)
"""

TIMES = """\
import time
from fractions import Fraction
items = list(range(100_000))
def search():
    return -1 in items
def use_library():
    return [Fraction(number, 7) for number in range(1000)]
def repeat(work, seconds):
    start = time.thread_time()
    while time.thread_time() < start + seconds:
        work()
repeat(search, 0.4)
repeat(use_library, 0.2)
"""


def luminance(colour):
    """As WCAG defines it."""
    parts = [part / 255 for part in colour]
    linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def contrast(ink, shade, paper):
    """Each is a colour as CSS gives it. The shade is translucent, and lies on the paper."""
    ink, (*shade, alpha), paper = (
        [float(part) for part in re.findall(r"[\d.]+", colour)] for colour in (ink, shade, paper)
    )
    ground = [alpha * top + (1 - alpha) * under for top, under in zip(shade, paper, strict=True)]
    darker, lighter = sorted([luminance(ink), luminance(ground)])
    return (lighter + 0.05) / (darker + 0.05)


class ReportPage(PageTest):
    view = "report"

    def function_names(self):
        return self.browser.texts("#functions tbody button")

    def test_it_opens_at_the_programs_slowest_line(self):
        page = self.open(TIMES)
        self.assertEqual(self.function_names()[:2], ["search", "use_library"])
        self.assertEqual(page.texts("#source .current .text"), ["    return -1 in items"])
        self.assertRegex(page.texts("#details")[0], r"Line 5 took \d+ ms.*: -1 in items \d+ ms")
        self.assertRegex(page.texts("#sites .entry")[0], r"^-1 in items\d+ mssearches: a list")
        self.assert_has_light_and_dark()
        for scheme in ("light", "dark"):
            page.use_scheme(scheme)
            colours = page.evaluate(
                "{ const row = document.querySelector('#source .current');"
                "[getComputedStyle(row.firstChild).color, ...[row, byId('source-section')]"
                ".map(element => getComputedStyle(element).backgroundColor)] }"
            )
            self.assertIn("0.38)", colours[1])  # the deepest shade
            self.assertGreaterEqual(contrast(*colours), 4.5)
        self.assert_fits_a_narrow_window()

    def test_sorting_filtering_and_the_flame_graph(self):
        page = self.open(TIMES)
        page.click("#functions th", 2)
        self.assertEqual(self.function_names()[:3], ["<module>", "repeat", "search"])
        page.click("#functions th", 0)
        page.click("#functions th", 0)
        self.assertEqual(self.function_names()[:3], ["use_library", "search", "repeat"])
        page.click("#functions tbody tr", 0)
        self.assertEqual(page.texts("#source .current .gutter"), ["7"])

        self.assertEqual(
            page.texts(".flame"), ["all", "<module>", "repeat", "search", "use_library"]
        )
        search, library = page.evaluate(
            "[3, 4].map(box => byId('flame').children[box].offsetWidth)"
        )
        self.assertAlmostEqual(search / library, 2, delta=0.4)
        page.click(".flame", 3)
        self.assertEqual(page.texts(".flame"), ["all", "<module>", "repeat", "search"])
        self.assertEqual(page.texts("#source .current .gutter"), ["5"])

        self.assertNotIn("Fraction.__new__", self.function_names())
        page.click("#only-own")
        self.assertIn("Fraction.__new__", page.texts(".flame"))
        page.click("#functions th", 1)
        page.click("#functions tbody tr", self.function_names().index("Fraction.__new__"))
        self.assertIn("class Fraction(", page.texts("#source")[0])

    def test_clicking_through_the_sites(self):
        page = self.open(SITES, "-X", "warmup=0", KRAIT_EVAL="quicken")
        reasons = page.texts(".entry .why")
        page.click(".entry", [why.startswith("adds Fraction to") for why in reasons].index(True))
        self.assertEqual(page.texts("#source .current .site.poor"), ["a + b"])
        self.assertIn("tries again after", page.texts("#details .current")[0])
        page.click("#source .row:nth-child(5) .site.good")
        cells = page.texts("#details .current td")
        self.assertEqual(cells[:5], ["x * 2", "BINARY_OP_MULTIPLY_INT", "1,999", "0", "0"])
        page.choose(
            "#files", [name.split()[0] for name in page.texts("option")].index("fractions.py")
        )
        self.assertIn("class Fraction(", page.texts("#source")[0])

    @unittest.skipUnless((BUILD / "lib/krait/plugins/eval_jit.so").exists(), "there is no compiler")
    def test_what_the_compiler_did(self):
        page = self.open(COMPILED)
        for line, badge, words in [
            (5, "inlined", "Inlined here: double."),
            (2, "exits", "Compiled code was left "),
        ]:
            page.click("#source .gutter", line - 1)
            self.assertIn(badge, page.texts("#source .current .badge"))
            self.assertIn(words, page.texts("#details")[0])
        self.assertTrue(page.texts("#details .exit .why")[0])
        self.assertLess({"jit", "compiled"}, set(page.texts("#source .badge")))
        self.save_picture("compiled")

    def test_a_clicked_site_scrolls_into_view(self):
        source = "\n" * 200 + f"for n in range(200):\n    x = [{'n, ' * 60}'-' * n]" + "\n" * 200
        page = self.open(source, KRAIT_EVAL="quicken")
        for width in (1280, 400):
            page.resize(width, 700)
            page.evaluate("byId('source').scrollTo(0, 0)")
            page.click(".entry", ["'-' * n" in text for text in page.texts(".entry")].index(True))
            self.assertEqual(page.texts("#source .site.poor"), ["'-' * "])  # `n` is a site too
            self.assert_in_view("#source .site.poor")

    def test_an_excerpt_ends_between_characters(self):
        family = "\U0001f469\u200d\U0001f467"
        page = self.open(f"for n in range(200):\n    '{family * 60}' * n", KRAIT_EVAL="quicken")
        self.assertEqual(page.texts(".entry .code"), [f"'{family * 47}…"])

    def test_the_exception_is_at_the_top_and_markup_stays_text(self):
        page = self.open(f"x = {MARKUP!r}\nprint(x)\nraise ValueError(x)", status=1)
        self.assertEqual(
            page.texts("#exception"), [f"ValueError: {MARKUP} at program.py:3 in <module>"]
        )
        self.assert_in_view("#exception")
        page.click("#exception")
        self.assertEqual(page.texts("#source .current .gutter"), ["3"])
        self.assertIn(MARKUP, page.texts("#source")[0])
        self.assertEqual(page.texts("img"), [])

    def test_an_empty_program(self):
        page = self.open("")
        page.click("#only-own")
        self.assertIn("ended normally", page.texts("#ending")[0])
        self.assertEqual(page.texts(".entry, #exception:not([hidden])"), [])

"""What the tests of both pages share. With SCREENSHOTS=FOLDER, they save pictures of the pages."""

import atexit
import functools
import os
import re
from pathlib import Path

from browser import Browser
from support import InspectorTest

MARKUP = "</script><img src=x onerror=alert(1)><!--<script>"


@functools.cache
def shared_browser():
    browser = Browser()
    atexit.register(browser.close)
    return browser


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


class PageTest(InspectorTest):
    view = None

    def setUp(self):
        super().setUp()
        self.browser = shared_browser()
        self.browser.resize(1280, 720)
        self.browser.use_scheme("light")

    def open(self, source, *options, status=0, **variables):
        result = self.inspect(self.view, source, "-o", "page.html", *options, **variables)
        self.assertEqual(result.returncode, status, result.stderr)
        self.browser.open(self.folder / "page.html")
        return self.browser

    def tearDown(self):
        self.assertEqual(self.browser.heard("Runtime.exceptionThrown"), [])
        requests = [
            each["request"]["url"] for each in self.browser.heard("Network.requestWillBeSent")
        ]
        self.assertEqual(requests, [(self.folder / "page.html").as_uri()])

    def save_picture(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            Path(folder, f"{self.view}-{name}.png").write_bytes(self.browser.screenshot())

    def assert_in_view(self, selector):
        """Its first characters are what the window shows at their place."""
        is_shown = self.browser.evaluate(
            f"{{ const element = document.querySelector({selector!r});"
            "const box = element.getBoundingClientRect();"
            "element.contains(document.elementFromPoint(box.left + 4, box.top + 6)) }"
        )
        self.assertTrue(is_shown, selector)

    def assert_fits_a_narrow_window(self):
        self.browser.resize(400, 700)
        too_wide = self.browser.evaluate(
            "[...document.querySelectorAll('body > *, header > *, nav > *, section, h2 > *')]"
            ".filter(e => e.getBoundingClientRect().right > 400).map(e => e.outerHTML.slice(0, 60))"
        )
        self.assertEqual(too_wide, [])
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 400)
        self.save_picture("narrow")

    def assert_has_light_and_dark(self):
        for scheme, sign in (("light", 1), ("dark", -1)):
            self.browser.use_scheme(scheme)
            paper, ink = self.browser.evaluate(
                "{ const style = getComputedStyle(document.querySelector('section'));"
                "[style.backgroundColor, style.color] }"
            )
            self.assertGreater(sign * (brightness(paper) - brightness(ink)), 150)
            self.save_picture(scheme)

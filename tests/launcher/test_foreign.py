"""What depends on the system's C compiler, locales and Expat."""

import os
import subprocess
from pathlib import Path

from support import LauncherTest

HERE = Path(__file__).parent

ENCODINGS = """
import locale, os, sys
print(sys.flags.utf8_mode, locale.getencoding(), os.environ.get("LC_CTYPE"), end=" ")
print(sys.stdout.encoding, sys.stdout.errors, open(os.devnull).encoding)
"""

FRENCH = """
import locale, time
def show():
    february = time.gmtime(40 * 86400)
    text = time.strftime("%B \\u20ac", february)
    print(ascii((text, locale.nl_langinfo(locale.MON_2), locale.localeconv()["thousands_sep"])))
    print(ascii(f"{1234567:10n}"), time.strptime(text, "%B \\u20ac").tm_mon)
locale.setlocale(locale.LC_ALL, "")
show()
locale.setlocale(locale.LC_CTYPE, "C.UTF-8")
show()
"""

ENTITY_CHAINS = """
import xml.etree.ElementTree as ElementTree
from xml.parsers import expat

def by_expat(document, handler):
    parser = expat.ParserCreate()
    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
    setattr(parser, handler, lambda *arguments: None)
    parser.Parse(document, True)

LENGTH = 40_000
general = "<!ENTITY e0 'x'>" + "".join(f"<!ENTITY e{i + 1} '&e{i};'>" for i in range(LENGTH))
parameters = "".join(f"<!ENTITY % e{i + 1} '&#37;e{i};'>" for i in range(LENGTH))
for document in (
    f"<!DOCTYPE a [{general}]><a>&e{LENGTH};</a>",
    f"<!DOCTYPE a [{general}]><a b='&e{LENGTH};'/>",
    f"<!DOCTYPE a [<!ENTITY % e0 ''>{parameters}%e{LENGTH};]><a/>",
):
    for handler in None, "CommentHandler", "DefaultHandlerExpand":
        try:
            by_expat(document, handler) if handler else ElementTree.fromstring(document)
        except RecursionError as error:
            assert "upgrade libexpat1" in str(error)
print("alive")
"""

PULL_PARSER = """
from xml.etree.ElementTree import XMLPullParser
parser = XMLPullParser(["start"])
for piece in "<", "r", "o", "o", "t", ">":
    parser.feed(piece)
parser.flush()
print([element.tag for _, element in parser.read_events()])
"""


class Locales(LauncherTest):
    def in_locale(self, program, *options, **variables):
        unset = dict.fromkeys(["LANG", "LC_ALL", "LC_CTYPE", "PYTHONUTF8", "PYTHONIOENCODING"], "")
        return self.krait(*options, "-c", program, **unset | variables)

    def test_the_c_locale(self):
        for variables, facts in [
            ({}, "1 UTF-8 C.UTF-8 utf-8 surrogateescape utf-8"),
            ({"LANG": "xx_XX.UTF-8"}, "1 UTF-8 C.UTF-8 utf-8 surrogateescape utf-8"),
            ({"LANG": "C.UTF-8"}, "1 UTF-8  utf-8 surrogateescape utf-8"),
            ({"PYTHONUTF8": "0"}, "0 UTF-8 C.UTF-8 utf-8 surrogateescape UTF-8"),
            ({"LC_ALL": "C"}, "1 ANSI_X3.4-1968  utf-8 surrogateescape utf-8"),
            (
                {"PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"},
                "0 ANSI_X3.4-1968  ascii surrogateescape ANSI_X3.4-1968",
            ),
        ]:
            with self.subTest(variables):
                self.assert_prints(self.in_locale(ENCODINGS, **variables), f"{facts}\n")
        self.assertIn("coerced to C.UTF-8", self.in_locale("", PYTHONCOERCECLOCALE="warn").stderr)
        self.assert_fails(self.in_locale("", PYTHONUTF8="2"), 1, "PYTHONUTF8")

    def test_latin_1(self):
        command = ["localedef", "-i", "fr_FR", "-f", "ISO-8859-1", self.folder / "fr_FR.ISO-8859-1"]
        subprocess.run(command, check=True)
        # The C library never frees its copy of LOCPATH in `newlocale`.
        options = f"{os.environ.get('ASAN_OPTIONS', '')}:detect_leaks=0"
        variables = {"LANG": "fr_FR.ISO-8859-1", "LOCPATH": self.folder, "ASAN_OPTIONS": options}
        facts = "0 ISO-8859-1  iso8859-1 surrogateescape ISO-8859-1\n"
        self.assert_prints(self.in_locale(ENCODINGS, "-Xutf8=0", **variables), facts)
        facts = "1 ISO-8859-1  utf-8 surrogateescape utf-8\n"
        self.assert_prints(self.in_locale(ENCODINGS, **variables), facts)
        lines = "('f\\xe9vrier \\u20ac', 'f\\xe9vrier', '\\xa0')\n' 1\\xa0234\\xa0567' 2\n"
        self.assert_prints(self.in_locale(FRENCH, **variables), lines * 2)


class Expat(LauncherTest):
    def test_long_chains_of_entities(self):
        self.assert_prints(self.krait("-c", ENTITY_CHAINS), "alive\n")

    def test_flush(self):
        self.assert_prints(self.krait("-c", PULL_PARSER), "['root']\n")


class Aggregates(LauncherTest):
    def test_random_layouts_against_the_compiler(self):
        self.assert_prints(self.krait(HERE / "random_aggregates.py", "0", "25"), "25 agree\n")

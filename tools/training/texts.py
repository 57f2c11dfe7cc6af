"""Jobs that read and write text."""

import ast
import configparser
import csv
import difflib
import email.parser
import html.parser
import inspect
import io
import pydoc
import re
import shlex
import string
import textwrap
import tokenize
import tomllib
import urllib.parse
from collections import Counter

SOURCE = inspect.getsource(difflib)
LINES = SOURCE.splitlines()


def edit_lines() -> None:
    for _ in range(8):
        kept = []
        for number, line in enumerate(LINES):
            head, _, tail = line.strip().partition("=")
            if line.startswith((" ", "#")) and not line.endswith(":") and "self" not in line:
                kept.append(f"{number:>5} {head.lower()!r} {tail.replace('a', 'ä')[:20]}")
            elif line.find("(") > 0:
                kept.append("%s: %d of %r" % (head.upper(), number, tail))  # noqa: UP031
            else:
                kept.append("{}/{}".format("-".join(line.split()), len(line)))  # noqa: UP032
        data = "\n".join(sorted(kept)).encode()
        sum(byte for byte in data[:9000] if byte > 32)
        data.decode().split("\n")


def search() -> None:
    patterns = [r"\b[a-z_]\w*", r"(\d+)(?:\.(\d+))?", r"^\s*(def|class) (\w+)", r"'[^']*'|#.*$"]
    for pattern in patterns:
        for flags in (re.MULTILINE, re.IGNORECASE):
            compiled = re.compile(pattern, flags)
            Counter(match.group() for match in compiled.finditer(SOURCE)).most_common(5)
            compiled.sub(lambda match: match[0].title(), SOURCE)
            for line in LINES:
                if match := compiled.match(line) or compiled.search(line):
                    match.span()
    re.split(r"\s+", SOURCE)


def compare_and_wrap() -> None:
    changed = [line.replace("self", "this") for line in LINES[:450]]
    list(difflib.ndiff(LINES[:450], changed))
    textwrap.fill(textwrap.dedent(SOURCE[:40000]), 60)
    for line in LINES[:400]:
        string.Template("$kind: ${line}").substitute(kind="line", line=line)
        shlex.split(shlex.quote(line))
        urllib.parse.parse_qs(urllib.parse.urlsplit(f"//h/p?q={urllib.parse.quote(line)}").query)


def read_formats() -> None:
    settings = "".join(f'[part{n}]\nsize = {n}\nname = "part {n}"\n' for n in range(500))
    tomllib.loads(settings)
    configparser.ConfigParser().read_string(settings)
    table = io.StringIO()
    csv.writer(table).writerows(enumerate(LINES))
    list(csv.DictReader(io.StringIO(table.getvalue())))
    for number in range(100):
        letter = email.parser.Parser().parsestr(f"To: a{number}@example.org\nSubject: Hi\n\nText\n")
        letter.as_string()
    html.parser.HTMLParser().feed(pydoc.HTMLDoc().docmodule(textwrap) * 3)


def study_code() -> None:
    tree = ast.parse(SOURCE)
    Counter(type(node).__name__ for node in ast.walk(tree))
    compile(ast.unparse(tree), "unparsed", "exec")
    list(tokenize.generate_tokens(io.StringIO(SOURCE).readline))
    pydoc.render_doc(configparser)


JOBS = [edit_lines, search, compare_and_wrap, read_formats, study_code]

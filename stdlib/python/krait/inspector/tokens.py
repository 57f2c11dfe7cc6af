"""`krait-inspect tokens`."""

import io
import keyword
import tokenize
from argparse import Namespace

from krait.inspector.program import Program
from krait.inspector.terminal import Terminal


def style_of(token: tokenize.TokenInfo) -> str:
    name = tokenize.tok_name[token.type]
    if name == "NAME":
        return "keyword" if keyword.iskeyword(token.string) else "name"
    if name == "NUMBER":
        return "number"
    if "STRING" in name:
        return "text"
    return "" if name == "OP" else "faint"


def show(program: Program, options: Namespace, terminal: Terminal) -> int:
    text = "".join(f"{line}\n" for line in program.lines) if program.source else ""
    tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    names = [tokenize.tok_name[token.exact_type] for token in tokens]
    if options.json:
        terminal.json(
            [
                {"type": name, "text": token.string, "start": token.start, "end": token.end}
                for name, token in zip(names, tokens, strict=True)
            ]
        )
        return 0
    for name, token in zip(names, tokens, strict=True):
        place = "{}:{}-{}:{}".format(*token.start, *token.end)
        terminal.line(
            terminal.paint(place, "faint", 16),
            terminal.paint(name, "kind", 16),
            terminal.paint(repr(token.string), style_of(token)),
        )
    return 0

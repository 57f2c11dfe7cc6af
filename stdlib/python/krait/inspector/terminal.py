"""Text for the standard output, in colour if that is a terminal."""

import io
import json
import sys
from _colorize import can_colorize  # type: ignore[import-not-found]

STYLES = {
    "title": "1",
    "faint": "2",
    "bad": "31",
    "good": "32",
    "text": "32",
    "number": "33",
    "note": "33",
    "keyword": "1;34",
    "kind": "35",
    "name": "36",
}

# The program's text must not be able to move the cursor or change the colours.
_CONTROLS = {code: f"\\x{code:02x}" for code in [*range(32), *range(127, 160)] if code != 9}


class Terminal:
    def __init__(self) -> None:
        self.has_colour = can_colorize(file=sys.stdout)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")

    def paint(self, text: object, style: str = "", width: int = 0) -> str:
        """A negative width aligns it to the right."""
        plain = str(text).translate(_CONTROLS)
        padding = " " * (abs(width) - len(plain))
        if self.has_colour and style and plain:
            plain = f"\x1b[{STYLES[style]}m{plain}\x1b[0m"
        return padding + plain if width < 0 else plain + padding

    def line(self, *pieces: str) -> None:
        print(" ".join(pieces).rstrip())

    def json(self, data: object) -> None:
        print(json.dumps(data))

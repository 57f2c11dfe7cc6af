"""Writing a page: one file, with its style, its script and its data inside."""

import html
import json
import os
import sys

from krait.inspector.program import Failure, Program

FOLDER = os.path.join(os.path.dirname(__file__), "pages")

# Each view's scripts, in order. They share one scope, and the last starts the page.
SCRIPTS = {
    "step": ["common", "step_panes", "step"],
    "report": [
        "common",
        "report_data",
        "report_source",
        "report_details",
        "report_functions",
        "report_flame",
        "report_reasons",
        "report",
    ],
}


def part(name: str) -> str:
    with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
        return file.read()


def check_destination(path: str, program: Program) -> None:
    """Called before the run, which would otherwise be lost."""
    if os.path.exists(path) and os.path.samefile(path, program.path):
        raise Failure(f"writing {path!r} would overwrite the program")
    folder = os.path.dirname(path) or "."
    if os.path.isdir(path) or not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise Failure(f"can't write {path!r}: it is a folder, or is in none that may be written")


def write(path: str, view: str, program: Program, data: object) -> None:
    # Without a `<`, nothing in the data can end its element. The scripts only ever set text.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    title = html.escape(f"{os.path.basename(program.path)} · Krait {view}")
    script = "\n".join(part(f"{name}.js") for name in SCRIPTS[view])
    with open(path, "w", encoding="utf-8", errors="backslashreplace") as file:
        file.write(
            '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f'<title>{title}</title>\n<link rel="icon" href="data:,">\n'
            f"<style>\n{part('common.css')}{part(f'{view}.css')}</style>\n{part(f'{view}.html')}"
            f'<script id="data" type="application/json">{text}</script>\n'
            f"<script>\n{script}</script>\n</html>\n"
        )
    print(f"krait-inspect: wrote {path}", file=sys.stderr)

"""`krait-inspect step`. The backend in frontends/krait-inspect/recorder writes the steps."""

import codecs
import json
import marshal
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from types import CodeType
from typing import Any

from krait import listing
from krait.inspector import page, running
from krait.inspector.file_names import distinct_names
from krait.inspector.program import Program, lines_of
from krait.inspector.terminal import Terminal

Step = dict[str, Any]
Trace = dict[str, Any]

END_OF_RECORDING = b"null\n"
MOST_OUTPUT = 1 << 20  # bytes, of what is printed after the last step


def read_codes(path: str) -> Iterator[tuple[int, CodeType]]:
    with open(path, "rb") as file:
        while file.peek(1):
            yield from marshal.load(file)


def read_lines(program: Program, path: str) -> list[str]:
    if path == program.path:
        return program.lines
    try:
        with open(path, "rb") as file:
            return lines_of(file.read())
    except OSError:
        return []


def has_stopped(path: str) -> bool:
    with open(path, "rb") as file:
        file.seek(max(os.path.getsize(path) - len(END_OF_RECORDING), 0))
        return file.read() == END_OF_RECORDING


def limit_notice(limit: int) -> str:
    return f"Recording stopped at the limit of {limit:,} steps. --limit raises it."


def read_trace(program: Program, run: running.Run, limit: int) -> Trace:
    codes = dict(read_codes(run.path("codes")))
    numbers: dict[int, int] = {}  # of the code that ran, by its identity in the program
    steps: list[Step] = []
    decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")
    with open(run.path("steps"), "rb") as records, open(run.path("output"), "rb") as output:
        for record in records:
            if record == END_OF_RECORDING or not record.endswith(b"\n"):
                break
            step = json.loads(record.decode(errors="backslashreplace"))
            for identity in (step["code"], *step["callers"]):
                numbers.setdefault(identity, len(numbers))
            step["code"] = numbers[step["code"]]
            step["callers"] = [numbers[caller] for caller in step["callers"]]
            step["output"] = decoder.decode(
                output.read(max(step.pop("printed") - output.tell(), 0))
            )
            steps.append(step)
        rest = decoder.decode(output.read(MOST_OUTPUT), final=True)
        rest += "\n[The rest of the output is left out.]\n" if output.read(1) else ""
    used = [codes[identity] for identity in numbers]
    described = [describe_code(code) for code in used]
    add_lines(steps, described)
    files = dict.fromkeys(code.co_filename for code in used)
    return {
        "sources": {file: read_lines(program, file) for file in files},
        "file_names": distinct_names(files, program.path),
        "codes": described,
        "steps": steps,
        "later_output": rest,
        "notice": limit_notice(limit) if has_stopped(run.path("steps")) else None,
        "ending": f"The program {running.describe_ending(run.status)}.",
    }


def describe_code(code: CodeType) -> dict[str, Any]:
    positions = list(code.co_positions())
    instructions = [
        {"offset": line.number, "name": line.name, "detail": line.detail, "span": span}
        for line in listing.portable(code)
        for span in [positions[line.number // 2]]
    ]
    return {
        "name": code.co_qualname,
        "file": code.co_filename,
        "line": code.co_firstlineno,
        "instructions": instructions,
    }


def add_lines(steps: list[Step], codes: list[dict[str, Any]]) -> None:
    """Gives each step a line, says whether that starts there, and links it to its call's last step.

    Some instructions have no line, as when a closure is entered or an exception is handled. They
    take the one that their call was on, or at its start the first that it comes to.
    """
    lines = [{row["offset"]: row["span"][0] for row in code["instructions"]} for code in codes]
    first_lines = [
        next(filter(None, own.values()), code["line"])
        for own, code in zip(lines, codes, strict=True)
    ]
    latest: dict[int, int] = {}  # the last step at each depth
    true_lines: dict[int, int | None] = {}  # likewise
    for number, step in enumerate(steps):
        depth, line = step["depth"], lines[step["code"]][step["offset"]]
        is_resumed = step["note"] == "is resumed"
        earlier = steps[latest[depth]] if depth in latest else None
        if earlier is None or earlier["code"] != step["code"] or step["offset"] == 0 or is_resumed:
            earlier = true_lines[depth] = None
        has_gone_back = earlier is not None and step["offset"] < earlier["offset"]
        is_new = line != true_lines[depth] or has_gone_back
        step["earlier"] = latest[depth] if earlier else None
        step["line"] = line or (earlier["line"] if earlier else first_lines[step["code"]])
        step["starts_line"] = bool(line) and is_new and not is_resumed
        step["caller_lines"] = [
            lines[caller].get(offset) or first_lines[caller]
            for caller, offset in zip(step["callers"], step.pop("caller_offsets"), strict=True)
        ]
        latest[depth] = number
        true_lines[depth] = line or true_lines[depth]


def record(program: Program, options: Namespace) -> tuple[Trace, int]:
    with running.Run(program, options, "step") as run:
        has_told = False

        def tell_of_limit() -> None:
            nonlocal has_told
            if not has_told and has_stopped(run.path("steps")):
                has_told = True
                print(limit_notice(options.limit), "Ctrl-C ends the program.", file=sys.stderr)

        for name in ("steps", "codes"):
            open(run.path(name), "xb").close()
        with open(run.path("output"), "wb") as output:
            status = run.wait(output, output, tell_of_limit)
        return read_trace(program, run, options.limit), status


class TextView:
    """Shows the stack at each step, and the names that have changed."""

    def __init__(self, terminal: Terminal, trace: Trace) -> None:
        self.terminal = terminal
        self.trace = trace
        self.instructions = [
            {each["offset"]: each for each in code["instructions"]} for code in trace["codes"]
        ]
        self.namespaces: dict[object, dict[str, str]] = {}
        self.place: tuple[int, int] | None = None

    def show_source(self, step: Step, indent: str) -> None:
        code = self.trace["codes"][step["code"]]
        line, lines = step["line"], self.trace["sources"][code["file"]]
        if line <= len(lines) and (step["code"], line) != self.place:
            self.place = step["code"], line
            self.terminal.line(
                indent + self.terminal.paint(f"{code['name']}:{line}", "number"),
                self.terminal.paint(lines[line - 1].strip(), "title"),
            )

    def changes(self, key: object, bindings: list[list[str]]) -> Iterator[str]:
        before = self.namespaces.get(key, {})
        after = self.namespaces[key] = dict(map(tuple, bindings))  # type: ignore[arg-type]
        yield from (f"{name} = {text}" for name, text in after.items() if before.get(name) != text)
        yield from (f"del {name}" for name in before if name not in after)

    def show_step(self, step: Step) -> None:
        paint = self.terminal.paint
        instruction = self.instructions[step["code"]][step["offset"]]
        indent = "  " * len(step["callers"])
        self.show_source(step, indent)
        frame = step["code"], step["depth"]
        if step["earlier"] is None:
            self.namespaces.pop(frame, None)
        file = self.trace["codes"][step["code"]]["file"]
        changes = [*self.changes(frame, step["locals"]), *self.changes(file, step["globals"])]
        self.terminal.line(
            indent + paint(step["offset"], "faint", -6),
            paint(instruction["name"], "kind", 20),
            paint(instruction["detail"], "", 18),
            paint(f"[{', '.join(step['stack'])}]", "text"),
            *(" " + paint(change, "name") for change in changes),
            paint(step["note"] and f" {step['note']}", "note"),
        )
        self.show_output(step["output"], indent + " " * 7)

    def show_output(self, text: str, indent: str) -> None:
        for line in text.removesuffix("\n").split("\n") if text else ():
            self.terminal.line(
                indent + self.terminal.paint("│", "faint"), self.terminal.paint(line)
            )

    def show(self) -> None:
        for step in self.trace["steps"]:
            self.show_step(step)
        if self.trace["notice"]:
            self.terminal.line(self.terminal.paint(self.trace["notice"], "bad"))
        self.show_output(self.trace["later_output"], "")
        self.terminal.line(self.terminal.paint(self.trace["ending"], "faint"))


def without_repeats(trace: Trace) -> Trace:
    """For the page, a step names its namespaces by their place in a list."""
    numbers: dict[tuple[tuple[str, ...], ...], int] = {}
    for step in trace["steps"]:
        for key in ("locals", "globals"):
            step[key] = numbers.setdefault(tuple(map(tuple, step[key])), len(numbers))
    return trace | {"namespaces": list(numbers)}


def show(program: Program, options: Namespace, terminal: Terminal) -> int:
    if options.output:
        page.check_destination(options.output, program)
    trace, status = record(program, options)
    if options.json:
        terminal.json(trace)
    elif not options.output:
        TextView(terminal, trace).show()
    if options.output:
        if trace["notice"]:
            print(trace["notice"], file=sys.stderr)
        page.write(options.output, "step", program, without_repeats(trace))
    return status

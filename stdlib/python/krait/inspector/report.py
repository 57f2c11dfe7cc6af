"""`krait-inspect report`."""

import sys
from argparse import Namespace

from krait.inspector import page, running, speedscope
from krait.inspector.findings import Findings, Report, Row
from krait.inspector.program import Program
from krait.inspector.terminal import Terminal

FUNCTIONS_IN_TEXT = 15
LINES_IN_TEXT = 10
EXITS_IN_TEXT = 10
SITES_IN_TEXT = 20
WIDTH_OF_TIME = 9
LEAST_COST = 100  # any site may miss a few times while the code around it warms up


def duration(seconds: float) -> str:
    return f"{seconds:,.2f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def charged(times: Row) -> float:
    """What a function or a line answers for: its own time, and the library's on its behalf."""
    seconds: float = times["own_seconds"] + times["library_seconds"]
    return seconds


def is_worth_a_row(function: Row) -> bool:
    """The library's many callers would crowd out the rest."""
    keys = ("total_seconds", "waiting_seconds") if function["is_own"] else ("own_seconds",)
    return any(function[key] for key in keys)


class TextView:
    def __init__(self, terminal: Terminal, report: Report) -> None:
        self.line = terminal.line
        self.paint = terminal.paint
        self.report = report

    def place(self, file: str, line: int) -> str:
        return self.paint(f"{file}:{line}", "number")

    def show_summary(self) -> None:
        report = self.report
        if error := report["exception"]:
            text = ": ".join(filter(None, (error["type"], error["message"])))
            self.line(self.paint(text, "bad"), "at", self.place(error["file_name"], error["line"]))
        summary = (
            f"{duration(report['seconds'])} of processor time in {report['samples']:,} samples, "
            f"and {duration(report['waiting_seconds'])} of waiting."
        )
        self.line(self.paint(summary, "title"), report["ending"])

    def show_times(self, title: str, rows: list[tuple[Row, str]]) -> None:
        keys = ("own", "library", "total", "waiting")
        if rows:
            self.line()
            self.line(
                *(self.paint(key.title(), "title", -WIDTH_OF_TIME) for key in keys), "", title
            )
        for times, label in rows:
            cells = [duration(seconds) if (seconds := times[f"{k}_seconds"]) else "" for k in keys]
            self.line(*(self.paint(cell, "", -WIDTH_OF_TIME) for cell in cells), "", label)

    def show_functions(self) -> None:
        seen = [f for f in self.report["functions"] if is_worth_a_row(f)]
        rows = [
            (f, f"{self.paint(f['name'], 'name')} {self.place(f['file_name'], f['line'])}")
            for f in sorted(seen, key=lambda f: (-charged(f), not f["is_own"]))[:FUNCTIONS_IN_TEXT]
        ]
        self.show_times("The slowest functions", rows)

    def show_lines(self) -> None:
        lines = [
            (times, file, number)
            for file in self.report["files"]
            for number, times in file["times"].items()
            if file["is_own"] and charged(times)
        ]
        rows = []
        for times, file, number in sorted(lines, key=lambda row: -charged(row[0]))[:LINES_IN_TEXT]:
            source = "".join((file["lines"] or [])[number - 1 : number]).strip()
            tiers = self.paint(f"[{', '.join(times['tiers'])}]" if times["tiers"] else "", "faint")
            rows.append((times, f"{self.place(file['name'], number)} {self.paint(source)} {tiers}"))
        self.show_times("The program's slowest lines", rows)

    def show_hot_spots(self) -> None:
        if self.report["hot_spots"]:
            self.line()
            self.line("What the slowest instructions do:")
        for spot in self.report["hot_spots"]:
            self.line(
                " " + self.place(self.report["files"][spot["file"]]["name"], spot["span"][0]),
                self.paint(spot["function"], "name"),
                duration(spot["seconds"] or spot["waiting_seconds"]),
            )
            self.line("   ", self.paint(spot["why"], "bad"))

    def show_exits(self) -> None:
        exits = [row for row in self.report["exits"] if row["file_number"] is not None]
        if exits:
            self.line()
            self.line("Where compiled code was left most often:")
        for row in sorted(exits, key=lambda row: -row["count"])[:EXITS_IN_TEXT]:
            place = self.place(self.report["files"][row["file_number"]]["name"], row["line"])
            count = "once" if row["count"] == 1 else f"{row['count']:,} times"
            self.line(" " + place, self.paint(row["function"], "name"), count)
            self.line("   ", self.paint(row["reason"], "bad"))

    def show_sites(self) -> None:
        paint = self.paint
        costly = [site for site in self.report["sites"] if site["cost"] >= LEAST_COST]
        self.line()
        self.line("The costliest sites:" if costly else "No site was costly.")
        for site in costly[:SITES_IN_TEXT]:
            counts = "{hits:,} hits, {misses:,} misses, {general_runs:,} general runs"
            self.line(
                " " + self.place(self.report["files"][site["file"]]["name"], site["span"][0]),
                paint(site["function"], "name"),
                paint(site["specialization"] or site["instruction"], "kind"),
                counts.format_map(site),
            )
            self.line("   ", paint(site["why"], "bad"), paint(f"({site['back_off']})", "faint"))

    def show(self) -> None:
        self.show_summary()
        self.show_functions()
        self.show_lines()
        self.show_hot_spots()
        self.show_exits()
        self.show_sites()
        if self.report["notice"]:
            self.line(self.paint(self.report["notice"], "faint"))


def show(program: Program, options: Namespace, terminal: Terminal) -> int:
    for destination in filter(None, (options.output, options.speedscope)):
        page.check_destination(destination, program)
    with running.Run(program, options, "report") as run:
        status = run.wait(stdout=sys.stderr if options.json else None)
        findings = Findings(program, run.result())
    report = findings.report(status)
    if options.output:
        page.write(options.output, "report", program, report)
    if options.speedscope:
        speedscope.write(options.speedscope, program.path, findings.functions, findings.tree)
    if options.json:
        terminal.json(report)
    elif not options.output:
        TextView(terminal, report).show()
    return status

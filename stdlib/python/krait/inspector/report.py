"""`krait-inspect report`."""

import os
import sys
from argparse import Namespace
from typing import Any

from krait.inspector import explanations, page, running
from krait.inspector.program import Program, lines_of
from krait.inspector.terminal import Terminal

Report = dict[str, Any]
Site = dict[str, Any]

# Roughly, in runs of a specialized operation. A miss also puts the frame into portable form.
COST_OF_GENERAL_RUN = 4
COST_OF_MISS = 12
SITES_IN_TEXT = 20


def read_source(program: Program, path: str) -> list[str] | None:
    if path == program.path:
        return program.lines
    if path.startswith("<frozen "):
        module = path.removeprefix("<frozen ").removesuffix(">").replace(".", "/")
        path = os.path.join(os.path.dirname(os.__file__), f"{module}.py")
    try:
        with open(path, "rb") as file:
            return lines_of(file.read())
    except OSError, ValueError:
        return None


def describe_site(row: explanations.Row, file: int, function: str, names: tuple[str, ...]) -> Site:
    # The first run of every site only warms it up.
    general_runs = max(row["runs"] - row["hits"] - row["misses"] - 1, 0)
    return {
        "file": file,
        "function": function,
        "span": row["span"],
        "instruction": row["instruction"],
        "specialization": row["operation"] if row["is_specialized"] else None,
        "runs": row["runs"],
        "hits": row["hits"],
        "misses": row["misses"],
        "general_runs": general_runs,
        "cost": general_runs * COST_OF_GENERAL_RUN + row["misses"] * COST_OF_MISS,
        "back_off": explanations.back_off(row),
        "why": explanations.explain(row, names),
    }


def build(program: Program, profile: dict[str, Any], status: int) -> Report:
    files: dict[str, dict[str, Any]] = {}
    sites: list[Site] = []
    for path, function, is_own, names, heat, rows in profile["functions"]:
        if path not in files:
            lines = read_source(program, path)
            files[path] = {"number": len(files), "path": path, "lines": lines, "heat": {}}
        file = files[path]
        file["is_own"] = is_own
        for line, runs in heat.items():
            file["heat"][line] = file["heat"].get(line, 0) + runs
        sites += (describe_site(row, file["number"], function, names) for row in rows)
    sites.sort(key=lambda site: (-site["cost"], -site["runs"]))
    notice = None
    if profile["omitted_functions"]:
        share = profile["omitted_runs"] / profile["runs"]
        notice = (
            f"The report stops at its limit, and leaves out {profile['omitted_functions']:,} "
            f"library functions, which ran {share:.0%} of the operations. --limit raises it."
        )
    return {
        "program": program.path,
        "operations": profile["runs"],
        "files": list(files.values()),
        "sites": sites,
        "notice": notice,
        "ending": f"The program {running.describe_ending(status)}.",
    }


def show_text(terminal: Terminal, report: Report) -> None:
    paint = terminal.paint
    costly = [site for site in report["sites"] if site["cost"]][:SITES_IN_TEXT]
    terminal.line(paint(f"{report['operations']:,} operations.", "title"), report["ending"])
    terminal.line("The costliest sites:" if costly else "Every site that ran twice specialized.")
    for site in costly:
        place = f"{os.path.basename(report['files'][site['file']]['path'])}:{site['span'][0]}"
        counts = "{hits:,} hits, {misses:,} misses, {general_runs:,} general runs".format_map(site)
        terminal.line(
            " " + paint(place, "number"),
            paint(site["function"], "name"),
            paint(site["specialization"] or site["instruction"], "kind"),
            counts,
        )
        terminal.line("   ", paint(site["why"], "bad"), paint(f"({site['back_off']})", "faint"))
    if report["notice"]:
        terminal.line(paint(report["notice"], "faint"))


def show(program: Program, options: Namespace, terminal: Terminal) -> int:
    if options.output:
        page.check_destination(options.output, program)
    with running.Run(program, options, "report") as run:
        status = run.wait(stdout=sys.stderr if options.json else None)
        report = build(program, run.result(), status)
    if options.json:
        terminal.json(report)
    elif not options.output:
        show_text(terminal, report)
    if options.output:
        page.write(options.output, "report", program, report)
    return status

"""Makes the report's data, which is what `--json` prints, from what the agent gathered."""

import os
from typing import Any

from krait.inspector import explanations, hot_spots, running, times
from krait.inspector.file_names import distinct_names
from krait.inspector.program import Program, lines_of

Report = dict[str, Any]
Row = dict[str, Any]

# Roughly, in runs of a specialized operation. A miss also puts the frame into portable form.
COST_OF_GENERAL_RUN = 4
COST_OF_MISS = 12
SMALLEST_FLAME = 0.0005  # as a share of all the time
COMPILER_TABLES = ("compilations", "inlined", "exits")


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


def describe_site(row: Row, file: int, function: Row) -> Row:
    # The first run of every site only warms it up.
    general_runs = max(row["runs"] - row["hits"] - row["misses"] - 1, 0)
    return {
        "file": file,
        "function": function["name"],
        "span": row["span"],
        "instruction": row["instruction"],
        "specialization": row["operation"] if row["is_specialized"] else None,
        "runs": row["runs"],
        "hits": row["hits"],
        "misses": row["misses"],
        "general_runs": general_runs,
        "cost": general_runs * COST_OF_GENERAL_RUN + row["misses"] * COST_OF_MISS,
        "back_off": explanations.back_off(row),
        "why": explanations.explain(row, function["names"]),
    }


def source_of(function: Row) -> tuple[str, str]:
    """Generated functions share a file's name, such as `<string>`, but not its lines."""
    return function["file"], function["name"] if function["is_generated"] else ""


class Findings:
    def __init__(self, program: Program, profile: dict[str, Any]) -> None:
        self.program = program
        self.profile = profile
        self.functions: list[Row] = profile["functions"]
        self.tree = times.CallTree(profile["nodes"], [each["is_own"] for each in self.functions])
        paths = [*profile["own_files"], *(each["file"] for each in self.functions)]
        self.names = distinct_names(paths, program.path)
        self.files: dict[tuple[str, str], Row] = {}
        for path in profile["own_files"]:
            self.add_file((path, ""), is_own=True)
        for function in self.functions:
            if function["is_shown"]:
                self.add_file(source_of(function), function["is_own"])

    def name_of(self, source: tuple[str, str]) -> str:
        path, generated = source
        return f"{self.names[path]} ({generated})" if generated else self.names[path]

    def add_file(self, source: tuple[str, str], is_own: bool) -> None:
        if source not in self.files:
            self.files[source] = {
                "number": len(self.files),
                "path": source[0],
                "name": self.name_of(source),
                "is_own": is_own,
                "lines": read_source(self.program, source[0]),
                "heat": {},
                "times": {},
            }

    def number_of(self, source: tuple[str, str]) -> int | None:
        """None if the limit leaves the file out."""
        return self.files[source]["number"] if source in self.files else None

    def add_lines(self) -> None:
        """An instruction that has no line counts for the first of its function."""
        keys = [
            (source_of(function), node.span[0] or function["line"])
            for node in self.tree.nodes
            for function in [self.functions[node.function]]
        ]
        for (source, line), spent in self.tree.add_up(keys).items():
            if source in self.files:
                parts = [part for part in spent.describe_parts() if part["span"][0]]
                self.files[source]["times"][line] = spent.describe() | {"parts": parts}
        for function in self.functions:
            for line, runs in function.get("heat", {}).items():
                heat = self.files[source_of(function)]["heat"]
                heat[line] = heat.get(line, 0) + runs

    def list_functions(self) -> dict[int, Row]:
        """By their numbers in the tree, slowest first."""
        sums = self.tree.add_up([node.function for node in self.tree.nodes])
        numbers = [n for n, each in enumerate(self.functions) if n in sums or each["is_own"]]
        numbers.sort(key=lambda number: (-sums[number].own, -sums[number].total))
        return {
            number: {key: function[key] for key in ("name", "file", "line", "is_own")}
            | {"file_name": self.names[function["file"]]}
            | {"file_number": self.number_of(source_of(function))}
            | {"slowest_line": sums[number].slowest_line() or function["line"]}
            | sums[number].describe()
            for number in numbers
            for function in [self.functions[number]]
        }

    def list_calls(self, listed: dict[int, Row], only_own: bool) -> list[tuple[int, int, float]]:
        places = {number: place for place, number in enumerate(listed)}
        least_seconds = SMALLEST_FLAME * self.tree.running[times.NO_PARENT]
        rows = times.prune(self.tree.merge(only_own), least_seconds)
        return [(parent, places[function], seconds) for parent, function, seconds in rows]

    def list_sites(self) -> list[Row]:
        sites = [
            describe_site(row, self.files[source_of(function)]["number"], function)
            for function in self.functions
            for row in function.get("sites", ())
        ]
        return sorted(sites, key=lambda site: (-site["cost"], -site["runs"]))

    def list_hot_spots(self) -> list[Row]:
        spots = [
            spot | {"file": self.number_of(source_of(function))}
            for spot, function in hot_spots.find(self.tree, self.functions)
            if source_of(function) in self.files
        ]
        return sorted(spots, key=lambda spot: -spot["seconds"] - spot["waiting_seconds"])

    def list_compiler_rows(self, table: str) -> list[Row]:
        """Such a row knows generated code only by its code's name, which several may share."""
        generated: dict[tuple[str, str], set[str]] = {}
        for function in self.functions:
            if function["is_generated"]:
                key = function["file"], function["code_name"]
                generated.setdefault(key, set()).add(function["name"])
        rows = []
        for row in self.profile[table]:
            names = generated.get((row["file"], row["function"]), set())
            name = min(names) if len(names) == 1 else ""
            number = self.number_of((row["file"], name))
            rows.append(row | {"function": name or row["function"], "file_number": number})
        return rows

    def describe_exception(self) -> Row | None:
        error: Row | None = self.profile["exception"]
        if error is None:
            return None
        name = self.names.get(error["file"], error["file"])
        return error | {"file_name": name, "file_number": self.number_of((error["file"], ""))}

    def notice(self) -> str | None:
        notices = []
        if omitted := [function for function in self.functions if not function["is_shown"]]:
            notices.append(
                f"The report stops at its limit, and leaves out the sites of {len(omitted):,} "
                "library functions. --limit raises it."
            )
        if seconds := self.profile["unrecorded_seconds"]:
            notices.append(f"The program had too many different stacks: {seconds:.1f} s are lost.")
        return " ".join(notices) or None

    def report(self, status: int) -> Report:
        self.add_lines()
        listed = self.list_functions()
        return {
            "program": self.program.path,
            "seconds": times.rounded(self.tree.running[times.NO_PARENT]),
            "waiting_seconds": times.rounded(self.tree.waiting[times.NO_PARENT]),
            "samples": self.profile["samples"],
            "operations": self.profile["runs"],
            "functions": list(listed.values()),
            "calls": self.list_calls(listed, only_own=False),
            "own_calls": self.list_calls(listed, only_own=True),
            "files": list(self.files.values()),
            "hot_spots": self.list_hot_spots(),
            "sites": self.list_sites(),
            **{table: self.list_compiler_rows(table) for table in COMPILER_TABLES},
            "exception": self.describe_exception(),
            "notice": self.notice(),
            "ending": f"The program {running.describe_ending(status)}.",
        }

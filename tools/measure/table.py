"""A table of ratios, and its Markdown."""

from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import geometric_mean

Cells = list[float | None]  # None where the program failed


@dataclass
class Table:
    title: str
    columns: list[str]
    rows: dict[str, Cells] = field(default_factory=dict)
    has_mean: bool = True

    def summary(self, function: Callable[[list[float]], float]) -> Cells:
        columns = zip(*self.rows.values(), strict=True)
        known = ([cell for cell in column if cell is not None] for column in columns)
        return [function(column) if column else None for column in known]

    def markdown(self) -> str:
        rows = dict(self.rows)
        if self.has_mean:
            rows["**Geometric mean**"] = self.summary(geometric_mean)
        lines = [[self.title, *self.columns], ["---"] * (len(self.columns) + 1)]
        for name, cells in rows.items():
            lines.append([name, *("fails" if cell is None else f"{cell:.2f}" for cell in cells)])
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

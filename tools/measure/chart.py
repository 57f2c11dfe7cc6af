"""Draws the speed of each program as a bar, on a logarithmic scale with CPython at 1."""

from html import escape
from math import log2

from table import Table

WIDTH = 720
ROW_HEIGHT = 15
BASELINE = 250  # where CPython's speed lies
DOUBLING = 70
TICKS = (0.5, 1, 2, 4, 8, 16, 32)

STYLE = """
text { font: 11px sans-serif; fill: #333 }
.title { font-weight: bold }
.faster { fill: #2a7f62 }
.slower { fill: #c4552d }
line { stroke: #8885 }
@media (prefers-color-scheme: dark) { text { fill: #ccc } }
"""


def position_of(ratio: float) -> float:
    return BASELINE + DOUBLING * log2(ratio)


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def bar(y: int, name: str, ratio: float) -> list[str]:
    left, right = sorted((BASELINE, position_of(ratio)))
    kind = "faster" if ratio >= 1 else "slower"
    return [
        text(20, y, name),
        f'<rect class="{kind}" x="{left:.0f}" y="{y - 9}" width="{right - left:.0f}" height="11"/>',
        text(right + 4, y, f"{ratio:.2f}"),
    ]


def draw(tables: list[Table]) -> str:
    """An SVG file of each table's first column."""
    shapes = []
    y = ROW_HEIGHT
    for table in tables:
        y += ROW_HEIGHT + ROW_HEIGHT // 2
        shapes.append(text(8, y, table.title, 'class="title"'))
        ratios = {name: cells[0] for name, cells in table.rows.items() if cells[0] is not None}
        for name in sorted(ratios, key=lambda name: -ratios[name]):
            y += ROW_HEIGHT
            shapes += bar(y, name, ratios[name])
    height = y + ROW_HEIGHT
    grid = []
    for tick in TICKS:
        x = position_of(tick)
        grid.append(f'<line x1="{x:.0f}" x2="{x:.0f}" y1="{ROW_HEIGHT + 4}" y2="{height}"/>')
        label = "CPython 3.14" if tick == 1 else f"{tick}×"
        grid.append(text(x, ROW_HEIGHT, label, 'text-anchor="middle"'))
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}">'
    return "\n".join([head, f"<style>{STYLE}</style>", *grid, *shapes, "</svg>\n"])

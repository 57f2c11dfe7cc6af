"""Generates the tables of the module `unicodedata`."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from unicode_database import CODE_POINTS, Database, parse_codes
from unicode_output import quoted, run_generator, span

UNASSIGNED = ("Cn", "", 0, False)


def version_of(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(".")[:2]))


def runs(database: Database) -> Iterator[tuple[object, ...]]:
    """One entry for each run of characters that agree in all of their common properties."""
    basics = [UNASSIGNED] * CODE_POINTS
    for codes, entry in database.characters():
        basic = (
            entry["category"],
            entry["bidirectionalCategory"],
            int(entry["canonicalCombiningClass"]),
            entry["mirrored"] == "Y",
        )
        basics[codes.start : codes.stop] = [basic] * len(codes)
    widths = ["N"] * CODE_POINTS
    for codes, width in database.ranges("EastAsianWidth", "width"):
        widths[codes.start : codes.stop] = [width] * len(codes)
    is_old = [False] * CODE_POINTS
    for codes, age in database.ranges("DerivedAge", "unicodeVersion"):
        is_old[codes.start : codes.stop] = [version_of(age) <= (3, 2)] * len(codes)

    first = 0
    for (basic, width, old), run in groupby(zip(basics, widths, is_old)):  # noqa: B905
        category, direction, combining, mirrored = basic
        names = map(quoted, (category, direction, width))
        yield (first, *names, combining, int(mirrored), int(old))
        first += sum(1 for _ in run)


def numbers(database: Database) -> Iterator[tuple[object, ...]]:
    entries = {codes.start: entry for codes, entry in database.characters()}
    for codes, value in database.ranges("extracted/DerivedNumericValues", "whole"):
        for code in codes:
            entry = entries.get(code, {})
            digits = entry.get("decimalDigitValue", -1), entry.get("digitValue", -1)
            yield (code, *digits, float(Fraction(value)))


def tables(database: Database) -> Iterator[str]:
    decompositions = [
        (codes.start, quoted(mapping))
        for codes, entry in database.characters()
        if (mapping := entry.get("characterDecompositionMapping"))
    ]
    sequences = [
        (quoted(entry["name"]), tuple(parse_codes(" ".join(entry["codepointSequence"]))))
        for entry in database.read("NamedSequences")
    ]
    corrections = [
        (int(entry["codepoint"], 16), int(entry["original"], 16))
        for entry in database.read("NormalizationCorrections")
        if version_of(entry["unicodeVersion"]) > (3, 2)
    ]
    yield span("Run", "kRuns", runs(database))
    yield span("Number", "kNumbers", sorted(numbers(database)))
    yield span("Decomposition", "kDecompositions", decompositions)
    yield span("NamedSequence", "kNamedSequences", sequences)
    yield span("Correction", "kCorrections", corrections)


if __name__ == "__main__":
    run_generator("tables.h", "krait::unicodedata", tables)

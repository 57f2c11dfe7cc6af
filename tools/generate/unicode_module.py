"""Generates the tables of the module `unicodedata`.

The properties that characters had in Unicode 3.2 are learned from this Python's own `ucd_3_2_0`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby
from unicodedata import ucd_3_2_0

from unicode_database import CODE_POINTS, Database, parse_codes
from unicode_output import quoted, run_generator, span

# The category, direction, combining class and mirroring; and the width.
Properties = tuple[tuple[str, str, int, bool], str]
# The character, its values as a decimal and as a digit, and its value as any numeral.
Number = tuple[int, object, object, float]

UNASSIGNED = ("Cn", "", 0, False)

# Older Pythons give later values for the numerals of 3.2, so those cannot be learned. These are the
# letters that were numerals then, and the other values that have changed or come since.
OLD_NUMERAL_LETTERS = (
    "一七万三九二五京亿仟伍佰億兆兩八六十千卅叁参參四垓壱壹廿弌弍弎弐拾捌柒玖百肆萬貮贰陆陌陸零"
)
OLD_VALUES = {0x9F4: 1, 0x9F5: 2, 0x9F6: 3, 0x9F7: 4, 0x5146: 1e12, 0x5793: 1e20}
LATER_NUMERALS = {0x9F8: None, 0x1034A: None}


def version_of(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(".")[:2]))


def run_entries(properties: Iterable[Properties]) -> Iterator[tuple[object, ...]]:
    """One entry for each run of characters that agree in all of their common properties."""
    first = 0
    for ((category, direction, combining, mirrored), width), run in groupby(properties):
        yield (first, *map(quoted, (category, direction, width)), combining, int(mirrored))
        first += sum(1 for _ in run)


def properties(database: Database) -> Iterable[Properties]:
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
    return zip(basics, widths)  # noqa: B905


def old_properties(current: Iterable[Properties]) -> Iterator[Properties]:
    old = ucd_3_2_0
    for code, (current_basic, current_width) in enumerate(current):
        text = chr(code)
        if (category := old.category(text)) == "Cn":
            yield UNASSIGNED, current_width if current_basic == UNASSIGNED else "N"
        else:
            basic = (category, old.bidirectional(text), old.combining(text), old.mirrored(text) > 0)
            yield basic, old.east_asian_width(text)


def numbers(database: Database) -> Iterator[Number]:
    entries = {codes.start: entry for codes, entry in database.characters()}
    for codes, value in database.ranges("extracted/DerivedNumericValues", "whole"):
        for code in codes:
            entry = entries.get(code, {})
            digits = entry.get("decimalDigitValue", -1), entry.get("digitValue", -1)
            yield (code, *digits, float(Fraction(value)))


def old_numbers(database: Database) -> Iterator[Number]:
    values: dict[int, float | None] = {code: value for code, _, _, value in numbers(database)}
    for code, value in (values | OLD_VALUES | LATER_NUMERALS).items():
        text = chr(code)
        is_numeral = ucd_3_2_0.category(text) not in ("Cn", "Lo") or text in OLD_NUMERAL_LETTERS
        if is_numeral and value is not None:
            yield (code, ucd_3_2_0.decimal(text, -1), -1, float(value))


def unstable_blocks(database: Database) -> Iterator[tuple[object, ...]]:
    """Each form's set of characters is an int, with a bit for each."""
    marks = sum(
        1 << codes.start
        for codes, entry in database.characters()
        if entry["canonicalCombiningClass"] != "0"
    )
    forms = dict.fromkeys(["NFC_QC", "NFD_QC", "NFKC_QC", "NFKD_QC"], marks)
    for codes, name in database.ranges("DerivedNormalizationProps", "property"):
        if name in forms:
            forms[name] |= (1 << codes.stop) - (1 << codes.start)
    for start in range(0, max(forms.values()).bit_length(), 64):
        yield (tuple(hex(bits >> start & (1 << 64) - 1) for bits in forms.values()),)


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
    yield span("UnstableBlock", "kUnstable", unstable_blocks(database))
    yield span("Run", "kRuns", run_entries(properties(database)))
    yield span("Run", "kOldRuns", run_entries(old_properties(properties(database))))
    yield span("Number", "kNumbers", sorted(numbers(database)))
    yield span("Number", "kOldNumbers", sorted(old_numbers(database)))
    yield span("Decomposition", "kDecompositions", decompositions)
    yield span("NamedSequence", "kNamedSequences", sequences)
    yield span("Correction", "kCorrections", corrections)


if __name__ == "__main__":
    run_generator("tables.h", "krait::unicodedata", tables)

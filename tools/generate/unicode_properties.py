"""Generates the character properties and case mappings that `str` needs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from unicode_database import CODE_POINTS, Database, parse_codes
from unicode_output import array, run_generator

BLOCK_BITS = 7
CASES = ("lower", "upper", "title", "folded")

CORE_PROPERTIES = {
    "Lowercase": ["kLower"],
    "Uppercase": ["kUpper"],
    "Cased": ["kCased"],
    "Case_Ignorable": ["kCaseIgnorable"],
    "XID_Start": ["kXidStart"],
    "XID_Continue": ["kXidContinue"],
}
NUMERIC_TYPES = {
    "Decimal": ["kDecimal", "kDigit", "kNumeric"],
    "Digit": ["kDigit", "kNumeric"],
    "Numeric": ["kNumeric"],
}
MANDATORY_BREAKS = {name: ["kLineBreak"] for name in ("BK", "CR", "LF", "NL")}

Item = TypeVar("Item")


@dataclass
class Character:
    properties: set[str] = field(default_factory=set)
    decimal_value: int = -1
    cases: dict[str, list[int]] = field(default_factory=dict)


def general_properties(code: int, entry: dict[str, str]) -> Iterator[str]:
    """The properties that Python defines by general category and bidirectional class."""
    category, direction = entry["category"], entry["bidirectionalCategory"]
    if category.startswith("L"):
        yield "kAlpha"
    if category == "Lt":
        yield "kTitle"
    if category == "Zs" or direction in ("WS", "B", "S"):
        yield "kSpace"
    if direction == "B":
        yield "kLineBreak"
    if code == ord(" ") or not category.startswith(("C", "Z")):
        yield "kPrintable"


def read_characters(database: Database) -> dict[int, Character]:
    characters: dict[int, Character] = defaultdict(Character)
    for codes, entry in database.characters():
        if entry["category"] in ("Co", "Cs"):  # private use and surrogates have no properties
            continue
        properties = set(general_properties(codes.start, entry))
        decimal_value = int(entry.get("decimalDigitValue", -1))
        cases = {case: parse_codes(entry[case]) for case in CASES if case in entry}
        if "upper" in cases:
            cases.setdefault("title", cases["upper"])
        for code in codes:
            characters[code] = Character(set(properties), decimal_value, dict(cases))

    for file, column, meanings in (
        ("DerivedCoreProperties", "property", CORE_PROPERTIES),
        ("extracted/DerivedNumericType", "type", NUMERIC_TYPES),
        ("LineBreak", "lineBreakProperty", MANDATORY_BREAKS),
    ):
        for codes, value in database.ranges(file, column):
            if value in meanings:
                for code in codes:
                    characters[code].properties.update(meanings[value])
    return characters


def add_full_case_mappings(database: Database, characters: dict[int, Character]) -> None:
    for entry in database.read("SpecialCasing"):
        if "conditions" not in entry:
            cases = characters[int(entry["codepoint"], 16)].cases
            for case in ("lower", "upper", "title"):
                cases[case] = [int(part, 16) for part in entry[f"{case}Sequence"]]
    for entry in database.read("CaseFolding"):
        if entry["status"] in ("C", "F"):  # common and full, not simple or Turkic
            characters[int(entry["codepoint"], 16)].cases["folded"] = parse_codes(entry["mapping"])


def index_of(item: Item, table: dict[Item, int]) -> int:
    """The position of `item` in a table of distinct items, to which it is added if new."""
    return table.setdefault(item, len(table))


def tables(database: Database) -> Iterator[str]:
    characters = read_characters(database)
    add_full_case_mappings(database, characters)

    mappings: dict[tuple[int, ...], int] = {(0,): 0}  # the first leaves a character as it is
    records: dict[tuple[object, ...], int] = {("0", -1, 0, 0, 0, 0): 0}  # the first is unassigned
    record_of = [0] * CODE_POINTS
    for code, character in characters.items():
        indices = dict.fromkeys(CASES, 0)
        for case, (first, *rest) in character.cases.items():
            indices[case] = index_of((first - code, *rest), mappings)
        properties = "|".join(sorted(character.properties)) or "0"
        record = (properties, character.decimal_value, *indices.values())
        record_of[code] = index_of(record, records)

    size = 1 << BLOCK_BITS
    blocks: dict[tuple[int, ...], int] = {}
    block_of = [
        index_of(tuple(record_of[start : start + size]), blocks)
        for start in range(0, CODE_POINTS, size)
    ]
    yield f"static_assert(kBlockBits == {BLOCK_BITS});\n"
    yield array("uint16_t", "kBlockOf", block_of)
    yield array("uint16_t", "kRecordOf", (index for block in blocks for index in block))
    yield array("Record", "kRecords", records)
    yield array("Mapping", "kMappings", mappings)


if __name__ == "__main__":
    run_generator("krait/character_tables.h", "krait::characters::tables", tables)

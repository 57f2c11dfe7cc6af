"""Generates the tables of character names."""

from collections.abc import Iterator
from itertools import accumulate

from unicode_database import Database
from unicode_output import quoted, run_generator, span

HANGUL_PARTS = {
    "kLeadNames": range(0x1100, 0x1113),
    "kVowelNames": range(0x1161, 0x1176),
    "kTailNames": range(0x11A7, 0x11C3),
}


def tables(database: Database) -> Iterator[str]:
    names: dict[str, int] = {}  # in order of code point
    numbered_ranges = []
    for codes, entry in database.characters():
        if not entry["name"].startswith("<"):
            names[entry["name"]] = codes.start
        elif entry["name"].startswith("<CJK Ideograph"):
            numbered_ranges.append((codes[0], codes[-1], quoted("CJK UNIFIED IDEOGRAPH-")))
        elif entry["name"].startswith("<Tangut Ideograph"):
            numbered_ranges.append((codes[0], codes[-1], quoted("TANGUT IDEOGRAPH-")))
    aliases = {
        entry["alias"]: int(entry["codepoint"], 16) for entry in database.read("NameAliases")
    }

    code_of = dict(sorted((names | aliases).items()))
    position_of = {name: position for position, name in enumerate(code_of)}
    offsets = accumulate((len(name) + 1 for name in code_of), initial=0)
    text = "\n".join(quoted(name + r"\0") for name in code_of)

    yield f"constexpr char kText[] =\n{text};\n"
    yield "constexpr std::string_view kNameText(kText, sizeof kText);\n"
    yield span("Name", "kNames", zip(offsets, code_of.values(), strict=False))
    yield span("uint16_t", "kNamesByCharacter", (position_of[name] for name in names))
    yield span("NumberedRange", "kNumberedRanges", numbered_ranges)

    sounds = database.read("Jamo")  # silent parts are not listed
    for table, codes in HANGUL_PARTS.items():
        parts = (quoted(sounds.get(f"{code:04X}", "")) for code in codes)
        yield span("std::string_view", table, parts)


if __name__ == "__main__":
    run_generator("tables.h", "krait::unicode::tables", tables)

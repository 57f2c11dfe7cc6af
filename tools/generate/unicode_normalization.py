"""Generates the tables of combining classes, decompositions and compositions."""

from collections.abc import Iterator

from unicode_database import Database, parse_codes
from unicode_output import run_generator, span


def tables(database: Database) -> Iterator[str]:
    never_composed = {
        code
        for codes, name in database.ranges("DerivedNormalizationProps", "property")
        if name == "Full_Composition_Exclusion"
        for code in codes
    }
    classes = []
    decompositions = []
    all_parts: list[int] = []
    compositions = []
    for codes, entry in database.characters():
        code = codes.start
        if combining_class := int(entry["canonicalCombiningClass"]):
            classes.append((code, combining_class))
        if mapping := entry.get("characterDecompositionMapping"):
            # A tag, as in "<super> 0032", marks a compatibility decomposition.
            tag, _, text = mapping.rpartition(">")
            parts = parse_codes(text)
            decompositions.append((code, len(all_parts), len(parts), "true" if tag else "false"))
            all_parts += parts
            if not tag and code not in never_composed:
                compositions.append((*parts, code))

    yield span("CombiningClass", "kCombiningClasses", classes)
    yield span("Decomposition", "kDecompositions", decompositions)
    yield span("char32_t", "kDecompositionParts", all_parts)
    yield span("Composition", "kCompositions", sorted(compositions))


if __name__ == "__main__":
    run_generator("tables.h", "krait::unicode::tables", tables)

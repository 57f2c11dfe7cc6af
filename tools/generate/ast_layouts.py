"""Writes krait/compiler/ast_layouts.h. Usage: ast_layouts.py SCHEMA OUTPUT"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

from ast_schema import PRIMITIVES, Field, Schema, Type, c_type_name

OPENING = """\
// Where everything lies in the structs of a tree. Generated from sdk/ast.schema.
#pragma once

#include "krait/compiler/ast_layout.h"

namespace krait::compiler {
"""


def enumerator(type_name: str) -> str:
    return c_type_name(type_name).removeprefix("KrAst")


def literal(truth: bool) -> str:
    return str(truth).lower()


def field_table(name: str, struct: str, member: str, fields: list[Field]) -> Iterator[str]:
    yield f"inline constexpr AstField k{name}Fields[] = {{"
    for each in fields:
        yield (
            f'    {{"{each.name}", AstType::{enumerator(each.type)}, {literal(each.is_list)}, '
            f"{literal(each.is_optional)}, offsetof({struct}, {member}{each.name})}},"
        )
    yield "};"


def tables(declared: Type) -> Iterator[str]:
    own = enumerator(declared.name)
    if declared.form == "record":
        yield from field_table(own + "Record", declared.c_name, "", declared.fields)
        rows = [f'{{"{declared.name}", k{own}RecordFields}}']
    else:
        rows = []
        for each in declared.variants:
            if each.fields:
                yield from field_table(each.name, declared.c_name, each.member + ".", each.fields)
            fields = f"k{each.name}Fields" if each.fields else "{}"
            rows.append(f'{{"{each.name}", {fields}}}')
    yield f"inline constexpr AstVariant k{own}Variants[] = {{"
    yield from (f"    {row}," for row in rows)
    yield "};\n"


def layout(declared: Type) -> str:
    parts = [
        f'"{declared.name}"',
        f"AstForm::{declared.form.title()}",
        f"sizeof({declared.c_name})",
        f"k{enumerator(declared.name)}Variants",
        literal(declared.is_located),
        literal(declared.end_is_optional),
        f"offsetof({declared.c_name}, span)" if declared.is_located else "0",
    ]
    return f"    {{{', '.join(parts)}}},"


def header(schema: Schema) -> Iterator[str]:
    yield OPENING
    yield "enum class AstType : uint8_t {"
    yield from (f"  {enumerator(name)}," for name in [*schema.types, *PRIMITIVES])
    yield "};\n"
    yield "namespace layouts {\n"
    for declared in schema.types.values():
        yield from tables(declared)
    yield "inline constexpr AstLayout kAll[] = {"
    yield from map(layout, schema.types.values())
    for name, c_type in PRIMITIVES.items():
        yield f'    {{"{name}", AstForm::Primitive, sizeof({c_type})}},'
    yield "};\n"
    yield "}  // namespace layouts"
    yield "}  // namespace krait::compiler\n"


def main() -> None:
    schema_path, output = map(Path, sys.argv[1:])
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("\n".join(header(Schema(schema_path))), encoding="utf-8")


if __name__ == "__main__":
    main()

"""Writes krait/abi/ast.h. Usage: ast_header.py SCHEMA OUTPUT"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

from ast_schema import Field, Schema, Type, Variant, c_type_name

OPENING = """\
/* Python's abstract syntax. Generated from sdk/ast.schema.
 *
 * Nodes and lists live in the KrCompileHost's memory. What is missing is zero: a null pointer, or
 * a text with null data. Variants with the same fields, such as For and AsyncFor, share a struct,
 * so either member of the union reads both. */
#ifndef KRAIT_ABI_AST_H
#define KRAIT_ABI_AST_H

#include <krait/abi/compilation.h>
"""


def enumeration(name: str, variants: list[Variant]) -> Iterator[str]:
    yield f"typedef enum {name} {{"
    yield f"  {variants[0].tag} = 1,"
    yield from (f"  {variant.tag}," for variant in variants[1:])
    yield f"}} {name};\n"


def members(schema: Schema, fields: list[Field]) -> Iterator[str]:
    for each in fields:
        note = "may have gaps" if each.is_list else "optional"
        comment = f" /* {note} */" if each.is_optional else ""
        yield f"  {schema.field_c_type(each)} {each.name};{comment}"


def variant_struct_name(schema: Schema, declared: Type, variant: Variant) -> str:
    def own_name(each: Variant) -> str:
        name = c_type_name(each.name)
        is_taken = any(other.c_name == name for other in schema.types.values())
        return name + "Fields" if is_taken else name

    return own_name(next(each for each in declared.variants if each.fields == variant.fields))


def choice(schema: Schema, declared: Type) -> Iterator[str]:
    yield from enumeration(declared.c_name + "Kind", declared.variants)
    union: list[str] = []
    written: set[str] = set()
    for variant in declared.variants:
        if not variant.fields:
            continue
        name = variant_struct_name(schema, declared, variant)
        union.append(f"    {name} {variant.member};")
        if name not in written:
            written.add(name)
            yield f"typedef struct {name} {{"
            yield from members(schema, variant.fields)
            yield f"}} {name};\n"
    yield f"struct {declared.c_name} {{"
    yield f"  {declared.c_name}Kind kind;"
    if declared.is_located:
        yield "  KrSpan span;"
    yield from ("  union {", *union, "  };", "};\n")


def record(schema: Schema, declared: Type) -> Iterator[str]:
    yield f"struct {declared.c_name} {{"
    if declared.is_located:
        yield "  KrSpan span;"
    yield from members(schema, declared.fields)
    yield "};\n"


def header(schema: Schema) -> Iterator[str]:
    yield OPENING
    for declared in schema.types.values():
        if declared.form == "enum":
            yield from enumeration(declared.c_name, declared.variants)
    for declared in schema.types.values():
        if declared.form != "enum":
            yield f"typedef struct {declared.c_name} {declared.c_name};"
    yield ""
    for item in sorted({each.type for each in schema.all_fields() if each.is_list}):
        name = c_type_name(item) + "List"
        yield f"typedef struct {name} {{"
        yield f"  {schema.item_c_type(item)}* items;"
        yield "  size_t count;"
        yield f"}} {name};\n"
    for declared in schema.types.values():
        if declared.form == "choice":
            yield from choice(schema, declared)
        elif declared.form == "record":
            yield from record(schema, declared)
    yield "#endif\n"


def main() -> None:
    schema_path, output = map(Path, sys.argv[1:])
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("\n".join(header(Schema(schema_path))), encoding="utf-8")


if __name__ == "__main__":
    main()

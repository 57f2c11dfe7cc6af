"""Reads sdk/ast.schema, and decides what its parts are called in C."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

PRIMITIVES = {
    "identifier": "KrText",
    "string": "KrText",
    "int": "int32_t",
    "constant": "KrConstant",
}
RESERVED_IN_C = {"assert", "delete", "for", "if", "import", "return", "try", "while"}
COMPOUND_WORDS = {
    "boolop": "bool_operator",
    "cmpop": "compare_operator",
    "excepthandler": "handler",
    "unaryop": "unary_operator",
    "withitem": "with_item",
    "LShift": "lshift",
    "RShift": "rshift",
    "UAdd": "uadd",
    "USub": "usub",
    "LtE": "lte",
    "GtE": "gte",
}


def snake_case(name: str) -> str:
    return COMPOUND_WORDS.get(name) or re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def c_type_name(name: str) -> str:
    return "KrAst" + snake_case(name).title().replace("_", "")


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    is_list: bool
    is_optional: bool  # of a list: its items are


@dataclass
class Variant:
    name: str
    fields: list[Field] = field(default_factory=list)

    @property
    def tag(self) -> str:
        return "KR_AST_" + snake_case(self.name).upper()

    @property
    def member(self) -> str:
        """Its name in the union."""
        name = snake_case(self.name)
        return name + "_" if name in RESERVED_IN_C else name


@dataclass
class Type:
    form: str  # "choice", "record" or "enum"
    name: str
    is_located: bool
    end_is_optional: bool
    variants: list[Variant] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)

    @property
    def c_name(self) -> str:
        return c_type_name(self.name)

    def all_fields(self) -> list[Field]:
        return self.fields + [each for variant in self.variants for each in variant.fields]


class Schema:
    def __init__(self, path: Path) -> None:
        self.types: dict[str, Type] = {}
        text = re.sub(r"#.*", "", path.read_text(encoding="utf-8"))
        for paragraph in re.split(r"\n(?=\S)", text.strip()):
            declared = _read_type(paragraph)
            self.types[declared.name] = declared
        for each in self.all_fields():
            if each.type not in self.types and each.type not in PRIMITIVES:
                raise ValueError(f"{path}: field {each.name} has the unknown type {each.type}")

    def all_fields(self) -> list[Field]:
        return [each for declared in self.types.values() for each in declared.all_fields()]

    def item_c_type(self, type_name: str) -> str:
        """Nodes are held by pointer, and the rest by value."""
        if type_name in PRIMITIVES:
            return PRIMITIVES[type_name]
        declared = self.types[type_name]
        return declared.c_name if declared.form == "enum" else declared.c_name + "*"

    def field_c_type(self, each: Field) -> str:
        return c_type_name(each.type) + "List" if each.is_list else self.item_c_type(each.type)


def _read_type(paragraph: str) -> Type:
    heading, _, body = paragraph.partition("\n")
    form, name, *options = heading.split()
    declared = Type(form, name, is_located=bool(options), end_is_optional="located?" in options)
    for word in body.split():
        if ":" not in word:
            declared.variants.append(Variant(word))
        elif form == "record":
            declared.fields.append(_read_field(word))
        else:
            declared.variants[-1].fields.append(_read_field(word))
    return declared


def _read_field(word: str) -> Field:
    name, spelling = word.split(":")
    return Field(name, spelling.strip("[?]"), is_list="[" in spelling, is_optional="?" in spelling)

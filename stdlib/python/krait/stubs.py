"""Writes the .pyi stub of a native module that was bound with KRAIT_EXTENSION."""

import argparse
import ast
import builtins
import enum
import importlib
import inspect
import keyword
import pkgutil
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import GetSetDescriptorType, ModuleType

import _krait

# These belong to the import system or to the type, and say nothing of the bindings.
IMPLICIT = {"__doc__", "__file__", "__loader__", "__module__", "__name__", "__package__"}
IMPLICIT |= {"__builtins__", "__release_buffer__", "__spec__", "__weakref__"}
# What a stub's annotations may start with, apart from the bound classes.
LIBRARY = re.compile(r"\b(collections\.abc|datetime|enum|os|pathlib|typing)\.")
BARE_NAME = re.compile(r"(?<![\w.@])\w+(?![\w.:])")
TYPE_ARGUMENTS: dict[type, str] = {
    list: "[{0}]",
    set: "[{0}]",
    tuple: "[{0}, ...]",
    dict: "[{0}, {0}]",
}
ROOT_TYPE = "krait.bound_object"


def indented(lines: list[str]) -> list[str]:
    return [textwrap.indent(line, "    ") for line in lines or ["..."]]


def docstring(text: str | None) -> list[str]:
    if not text:
        return []
    return ['"""' + text.replace("\\", "\\\\").replace('"', '\\"') + '"""']


def can_be_written(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def name_of(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}".removeprefix("builtins.")


def is_submodule(module: ModuleType, name: str, value: object) -> bool:
    return isinstance(value, ModuleType) and value.__name__ == f"{module.__name__}.{name}"


def literal_or_ellipsis(default: ast.expr) -> ast.expr:
    try:
        ast.literal_eval(default)
    except ValueError:
        return ast.Constant(...)
    return default


def breadth(annotation: str) -> int:
    """Lower for a type that takes fewer values than another does."""
    name = annotation.removesuffix(" | None")
    if "." not in name or name == "typing.Any":
        return {"bool": 0, "float": 2, "typing.Any": 100}.get(name, 1)
    try:
        return -len(pkgutil.resolve_name(name).__mro__)
    except AttributeError, ImportError, ValueError:
        return 1


def breadth_of_overload(overload: tuple[str, str | None]) -> int:
    nodes = ast.walk(ast.parse(f"def {overload[0]}: ..."))
    parameters = [node for node in nodes if isinstance(node, ast.arg)]
    return sum(breadth(ast.unparse(each.annotation)) for each in parameters if each.annotation)


class Stub:
    """The text for one module. `family` is the native module that it is, or is inside."""

    def __init__(self, module: ModuleType, family: str) -> None:
        self.module = module
        self.imports: set[str] = set()
        # The names of the classes that are being written, which hide the module's.
        self.inner_names: set[str] = set()
        self.bound_name = re.compile(rf"(?<![\w.]){re.escape(family)}(\.\w+)+")

    def text(self) -> str:
        body = self.members(self.module)
        imports = [f"import {name}" for name in sorted(self.imports)]
        parts = [docstring(self.module.__doc__), imports, body]
        return "\n\n".join("\n".join(part) for part in parts if part) + "\n"

    def localize(self, annotation: str) -> str:
        """Notes what the annotation needs imported, and drops this module's own name from it."""
        self.imports.update(LIBRARY.findall(annotation))
        annotation = BARE_NAME.sub(self.reveal_builtin, annotation)
        return self.bound_name.sub(self.localize_name, annotation)

    def reveal_builtin(self, match: re.Match[str]) -> str:
        name = match[0]
        is_hidden = name in self.inner_names or name in vars(self.module)
        if is_hidden and hasattr(builtins, name) and can_be_written(name):
            self.imports.add("builtins")
            return f"builtins.{name}"
        return name

    def localize_name(self, match: re.Match[str]) -> str:
        home = match[0]
        while home not in sys.modules:
            home = home.rpartition(".")[0]
        short = match[0].removeprefix(f"{home}.")
        if home == self.module.__name__ and short.partition(".")[0] not in self.inner_names:
            return short
        self.imports.add(home)
        return match[0]

    def class_name(self, cls: type) -> str:
        if cls.__module__ not in ("builtins", self.module.__name__):
            self.imports.add(cls.__module__)
        return name_of(cls).removeprefix(f"{self.module.__name__}.")

    def members(self, owner: ModuleType | type) -> list[str]:
        return [
            line
            for name, value in vars(owner).items()
            if name not in IMPLICIT and can_be_written(name)
            for line in self.member(name, value)
        ]

    def member(self, name: str, value: object) -> Iterator[str]:
        if is_submodule(self.module, name, value):
            yield f"from . import {name} as {name}"
        elif isinstance(value, type) and value.__name__ == name and self.owns(value):
            yield from self.define_class(value)
        elif isinstance(value, type):
            yield f"{name} = {self.class_name(value)}"
        elif overloads := _krait.overloads(value):
            yield from self.define_overloads(name, value, overloads)
        elif name == "__hash__":
            yield self.localize("__hash__: typing.ClassVar[None]  # type: ignore[assignment]")
        elif name == "__buffer__":
            yield "def __buffer__(self, flags: int, /) -> memoryview: ..."
        elif inspect.isroutine(value) or isinstance(value, ModuleType):
            yield self.localize(f"{name}: typing.Any")
        else:
            yield f"{name}: {'None' if value is None else self.type_of_constant(value)}"

    def owns(self, cls: type) -> bool:
        return cls.__module__ == self.module.__name__

    def type_of_constant(self, value: object) -> str:
        suffix = TYPE_ARGUMENTS.get(type(value), "").format("typing.Any")
        return self.class_name(type(value)) + self.localize(suffix)

    def define_class(self, cls: type) -> Iterator[str]:
        bases = [self.class_name(base) for base in cls.__bases__ if name_of(base) != ROOT_TYPE]
        if issubclass(cls, enum.Enum):
            members = cls.__members__.items()
            body = [f"{name} = {member.value}" for name, member in members if can_be_written(name)]
        else:
            outer_names = self.inner_names
            self.inner_names = outer_names | set(filter(can_be_written, vars(cls)))
            body = self.members(cls)
            self.inner_names = outer_names
        yield f"class {cls.__name__}({', '.join(bases)}):".replace("():", ":")
        yield from indented(docstring(vars(cls).get("__doc__")) + body)

    def define_overloads(
        self, name: str, function: object, overloads: list[tuple[str, str | None]]
    ) -> Iterator[str]:
        if not isinstance(function, GetSetDescriptorType):
            # A type checker takes the first that fits, where a call takes the best.
            overloads = sorted(overloads, key=breadth_of_overload)
        # Several C++ types may be one to Python.
        distinct = {self.header(signature): doc for signature, doc in reversed(overloads)}
        headers = list(dict.fromkeys(self.header(signature) for signature, _ in overloads))
        for index, header in enumerate(headers):
            if isinstance(function, GetSetDescriptorType):
                yield "@property" if index == 0 else f"@{name}.setter"
            elif len(headers) > 1:
                yield self.localize("@typing.overload")
            if isinstance(function, staticmethod):
                yield "@staticmethod"
            yield header if distinct[header] else f"{header} ..."
            if distinct[header]:
                yield from indented(docstring(distinct[header]))

    def header(self, signature: str) -> str:
        function = ast.parse(f"def {signature}: ...").body[0]
        assert isinstance(function, ast.FunctionDef) and function.returns
        parameters = function.args
        parameters.defaults = [literal_or_ellipsis(each) for each in parameters.defaults]
        parameters.kw_defaults = [
            each and literal_or_ellipsis(each) for each in parameters.kw_defaults
        ]
        for node in ast.walk(parameters):
            if isinstance(node, ast.arg) and node.annotation:
                node.annotation = ast.Name(self.localize(ast.unparse(node.annotation)))
        result = self.localize(ast.unparse(function.returns))
        return f"def {function.name}({ast.unparse(parameters)}) -> {result}:"


def write(module: ModuleType, folder: Path, family: str | None = None) -> list[Path]:
    """Writes NAME.pyi; or, for a module with submodules, a folder NAME. Returns the files."""
    family = family or module.__name__
    stem = folder / module.__name__.rpartition(".")[2]
    inner = [value for name, value in vars(module).items() if is_submodule(module, name, value)]
    path = stem / "__init__.pyi" if inner else stem.with_suffix(".pyi")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(Stub(module, family).text(), encoding="utf-8")
    return [path, *(file for each in inner for file in write(each, stem, family))]


def main() -> None:
    parser = argparse.ArgumentParser("krait -m krait.stubs", description=__doc__)
    parser.add_argument("--path", type=Path, help="look for the module here first")
    parser.add_argument("--folder", type=Path, default=Path(), help="where to write the stub")
    parser.add_argument("module")
    options = parser.parse_args()
    if options.path:
        sys.path.insert(0, str(options.path))
    try:
        print(*write(importlib.import_module(options.module), options.folder), sep="\n")
    except (ImportError, OSError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()

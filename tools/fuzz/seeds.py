"""Runs on Krait. Writes a target's first inputs, which it takes from the language tests.

Usage: seeds.py TARGET FOLDER
"""

import ast
import json
import marshal
import pickle
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

TESTS = Path(__file__).resolve().parents[2] / "tests" / "language"
MOST_SEEDS = 300
LONGEST = 1000

# The tests whose names hold one of these words.
SUBJECTS = {
    "codecs": ["codec", "encod"],
    "csv": ["csv"],
    "format": ["format"],
    "json": ["json"],
    "marshal": ["marshal"],
    "pickle": ["pickl"],
    "source": ["syntax/", "statements/", "scopes/"],
    "sre": ["regul", "regex", "sre"],
    "struct": ["struct"],
}


def literals(tree: ast.AST) -> Iterator[object]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant | ast.List | ast.Tuple | ast.Dict | ast.Set):
            with suppress(ValueError, TypeError):
                yield ast.literal_eval(node)


def seeds_from(target: str, tree: ast.Module) -> Iterator[bytes]:
    if target in ("source", "marshal"):
        for text in map(ast.unparse, tree.body):
            yield text.encode() if target == "source" else marshal.dumps(compile(text, "", "exec"))
    for number, value in enumerate(literals(tree) if target != "source" else ()):
        if isinstance(value, str | bytes):
            data = value if isinstance(value, bytes) else value.encode(errors="surrogatepass")
            prefixes = {"codecs": (number * 257 % 65536).to_bytes(2), "csv": bytes([number % 256])}
            yield prefixes.get(target, b"") + data + (b"\nab a1 Ab" if target == "sre" else b"")
        with suppress(TypeError, ValueError):
            if target == "pickle":
                yield pickle.dumps(value, number % 6)
            elif target == "marshal":
                yield marshal.dumps(value)  # type: ignore[arg-type]
            elif target == "json":
                yield json.dumps(value).encode()


def main(target: str, folder: Path) -> None:
    warnings.simplefilter("ignore")
    seeds: dict[bytes, None] = {}
    for file in sorted(TESTS.rglob("*.py")):
        name = str(file.relative_to(TESTS))
        if len(seeds) < MOST_SEEDS and any(word in name for word in SUBJECTS[target]):
            with suppress(SyntaxError):
                found = seeds_from(target, ast.parse(file.read_bytes()))
                seeds |= dict.fromkeys(seed for seed in found if len(seed) <= LONGEST)
    if not seeds:
        sys.exit(f"no test gives a seed for {target}")
    for number, seed in enumerate(list(seeds)[:MOST_SEEDS]):
        (folder / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))

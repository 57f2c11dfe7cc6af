"""Runs generated programs on each backend and on CPython, and shrinks any on which they differ."""

import argparse
import ast
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import control_flow
import generator
from prelude import PRELUDE

WORKER = str(Path(__file__).with_name("worker.py"))
CONFIGURATIONS = [
    ["--eval=switch"],
    ["--eval=quicken", "-Xglobals=versioned", "-Xwarmup=0"],
    ["--eval=quicken", "-Xglobals=indexed", "-Xwarmup=2"],
    ["--eval=jit", "-Xjit=0"],
    ["--eval=jit", "-Xjit=3"],
    ["--eval=jit", "-Xjit=2", "-Xstress=guards"],
]


class Worker:
    def __init__(self, command: list[str]) -> None:
        self.command = command
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            [*self.command, "-B", "-W", "ignore", WORKER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def send(self, source: str) -> None:
        print(json.dumps(source), file=self.process.stdin, flush=True)

    def receive(self) -> str:
        assert self.process.stdout is not None
        if answer := self.process.stdout.readline():
            return answer
        status = self.process.wait()
        self.start()
        return json.dumps([f"{self.command} crashed with status {status}"])


def generate(seed: int) -> str:
    return control_flow.generate(seed) if seed % 4 == 3 else generator.generate(seed)


def answers(workers: list[Worker], source: str) -> list[str]:
    for worker in workers:
        worker.send(source)
    return [worker.receive() for worker in workers]


def differ(workers: list[Worker], source: str) -> bool:
    return len(set(answers(workers, source))) > 1


def smaller_programs(source: str) -> Iterator[str]:
    """Each has one statement less, or a part of a statement or an expression in its place."""
    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        for name, value in ast.iter_fields(node):
            options: list[object] = []
            if name == "body" and isinstance(value, list):
                for index, statement in enumerate(value):
                    if isinstance(statement, ast.FunctionDef):
                        continue
                    before, after = value[:index], value[index + 1 :]
                    options.append(before + after)
                    if inside := getattr(statement, "body", None):
                        options.append(before + inside + after)
            elif isinstance(value, ast.expr) and name in ("value", "left", "right", "test"):
                options += (
                    part for part in ast.iter_child_nodes(value) if isinstance(part, ast.expr)
                )
            for option in filter(None, options):
                setattr(node, name, option)
                yield ast.unparse(tree) + "\n"
            setattr(node, name, value)


def shrink(workers: list[Worker], source: str) -> str:
    while smaller := next(
        (each for each in smaller_programs(source) if differ(workers, each)), None
    ):
        source = smaller
    return source


def report(workers: list[Worker], seed: int, source: str, folder: Path | None) -> None:
    print(f"Seed {seed} differs. Shrunk, it is:\n\n{source}")
    logs = [[*json.loads(answer), "(the end)"] for answer in answers(workers, source)]
    line = next((n for n, row in enumerate(zip(*logs, strict=False)) if len(set(row)) > 1), 0)
    for worker, log in zip(workers, logs, strict=True):
        print(f"  entry {line} is {log[line]!r} on {' '.join(worker.command)}", flush=True)
    if folder is not None:
        (folder / f"generated_{seed}.py").write_text(f'{PRELUDE}\n{source}print(*log, sep="\\n")\n')


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("krait")
    parser.add_argument("--cpython", help="compare with this CPython 3.14 too")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--most-failures", type=int, default=5, help="stop after so many")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="write each failure as a test")
    options = parser.parse_args()
    commands = [[options.krait, *settings] for settings in CONFIGURATIONS]
    commands += [[options.cpython]] if options.cpython else []
    workers = [Worker(command) for command in commands]

    tried = failures = 0
    while tried < options.count and failures < options.most_failures:
        seed = options.first + tried
        tried += 1
        if differ(workers, source := generate(seed)):
            failures += 1
            print(f"Shrinking seed {seed}", flush=True)
            report(workers, seed, shrink(workers, source), options.save)
    print(f"{failures} of {tried} programs differ")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

"""Makes a program from a seed: nested loops and blocks, which may be suspended anywhere."""

import random
from typing import TypeVar

T = TypeVar("T")

VARIABLES = ["a", "b", "c"]

DRIVER = """\
for n in range(1, 9):
    try:
        running = main(n)
        for turn in range(100):
            note(running.throw(KeyError()) if turn == n and n % 4 == 0 else running.send(None))
    except Exception as error:
        note(type(error).__name__)
"""


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.is_coroutine = self.random.random() < 0.35

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def number(self, depth: int = 1) -> str:
        if depth == 0:
            return self.pick(*VARIABLES, "n", "1", "2", "7")
        x, y = self.number(depth - 1), self.number(depth - 1)
        return self.pick(
            x,
            f"(({x} + {y}) % 97)",
            f"risky({x})",
            f"({x} if {y} % 2 else {y})",
            f"len([{x}, *range({y} % 3)])",
            f"sum([k + {self.number(0)} for k in range(n % 3)])",
            f"int({x} * 0.5 + {y})",
            f"({self.suspension(x, depth - 1)} or 1)",
        )

    def suspension(self, value: str, depth: int) -> str:
        if self.is_coroutine:
            return self.pick(f"(await Pause({value}))", f"(await Source({value}).awaited(n))")
        return self.pick(f"(yield {value})", f"(yield from {self.iterable(depth)})")

    def iterable(self, depth: int = 1) -> str:
        x = self.number(depth)
        return self.pick(
            f"range({x} % 3)",
            f"Source({x})",
            f"Source({x}).generated(n)",
            f"(Source(1).generated, Source(2).listed)[{x} % 2](n)",
            f"({x}, b)",
            f"[*range({x} % 3)]",
            f"{{{x}: 1}}",
        )

    def simple_statement(self, is_in_loop: bool) -> str:
        jumps = [f"if {self.number()} % 3 == 0: {word}" for word in ("break", "continue")]
        return self.pick(
            f"{self.pick(*VARIABLES)} = {self.number(2)}",
            f"note({self.number(2)})",
            self.suspension(self.number(), 1),
            *(jumps if is_in_loop else []),
        )

    def statement(self, depth: int, is_in_loop: bool) -> list[str]:
        if depth == 0 or self.random.random() < 0.25:
            return [self.simple_statement(is_in_loop)]
        target, value = self.pick(*VARIABLES), self.number()
        shapes = [
            [f"for {target} in {self.iterable()}:"],
            [f"for {target} in {self.iterable()}:", "else:"],
            [f"for {target}, c in zip({self.iterable(0)}, {self.iterable(0)}):"],
            [f"if {value} % 2:", "else:"],
            ["try:", self.pick("except KeyError:", "finally:")],
            [f"with Block({value}) as {target}:"],
        ]
        if self.is_coroutine:
            shapes.append([f"async for {target} in Source({value}).streamed(n):"])
            shapes.append([f"async with Block({value}) as {target}:"])
        first, *others = self.pick(*shapes)
        is_loop = first.startswith(("for", "async for"))
        lines = [first, *self.block(depth - 1, is_in_loop or is_loop)]
        for header in others:
            lines += [header, *self.block(depth - 1, False)]
        return lines

    def block(self, depth: int, is_in_loop: bool) -> list[str]:
        statements = [self.statement(depth, is_in_loop) for _ in range(self.random.randint(1, 2))]
        return [f"    {line}" for statement in statements for line in statement]

    def program(self) -> str:
        head = "async def main(n):" if self.is_coroutine else "def main(n):"
        loop = ["for _ in range(3):", *self.block(3, True)]
        body = ["a, b, c = n, 1, 2", *loop, self.suspension("a", 0)]
        return "\n".join([head, *(f"    {line}" for line in body), DRIVER])


def generate(seed: int) -> str:
    return Generator(seed).program()

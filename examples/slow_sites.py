"""A few sites that cannot stay specialized, for `krait-inspect report` to find."""

from fractions import Fraction


def total(values: list[int | Fraction]) -> int | Fraction:
    result: int | Fraction = 0
    for value in values:
        result += value
    return result


def longest(words: list[str]) -> int:
    best = 0
    for word in words:
        if len(word) > best:
            best = len(word)
    return best


def frame(width: int) -> str:
    return "+" + "-" * width + "+"


for turn in range(3000):
    total([1, 2, 3, 4])
    total([Fraction(turn, 7)])
    frame(longest(["krait", "is", "a", "snake"]))
    if turn == 2990:
        globals()["len"] = str.__len__

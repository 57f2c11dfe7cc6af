"""A few kinds of slow code, for `krait-inspect report` to find."""

from fractions import Fraction


def is_known(word: str, known: list[str]) -> bool:
    return word in known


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


def main() -> None:
    words = [f"word {number}" for number in range(1000)]
    for turn in range(40_000):
        is_known("krait", words)
        total([1, 2, 3, 4])
        total([Fraction(turn, 7), 1])
        frame(longest(words[:200]))
        if turn == 39_000:
            globals()["len"] = str.__len__


main()

"""Each kind of pattern."""

from array import array


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Point:
    __match_args__ = ("x", "y")
    ORIGIN = "origin"

    def __init__(self, x, y):
        self.x, self.y = x, y


def describe(subject):
    match subject:
        case None | True:
            return "singleton"
        case 0 | -1.5 | 2j | "text" | Point.ORIGIN:
            return "value"
        case [] | [_]:
            return "short"
        case [first, *middle, (1 | 2) as last]:
            return first, middle, last
        case {"kind": kind, **rest} if kind:
            return kind, rest
        case {}:
            return "mapping"
        case Point(0, y=y) | Point(y, 0):
            return "axis", y
        case Point(missing=_):
            return "never"
        case int(value) | str(value):
            return "itself", value
    return "nothing"


for subject in [
    None, True, 1, False, -1.5, "origin", "ab", b"a", (), range(1), [0, 5, 6, 2], (0, 3),
    array("b", [0, 1]), iter([]), {"kind": 1, 2: 3}, {"kind": 0}, Point(0, 4), Point(5, 0), Point(1, 1),
]:  # fmt: skip
    print(describe(subject))
for pattern in ("Point(1, 2, 3)", "Point(1, x=1)", "describe()", "object(1)"):
    show(lambda: exec(f"match Point(1, 2):\n case {pattern}: pass"))
show(lambda: exec("match {'origin': 1, 2: 2}:\n case {'origin': _, Point.ORIGIN: _}: pass"))

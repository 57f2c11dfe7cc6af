"""A site that is hot for one kind of number gives the right answer for every other."""

INTS = [0, 1, -1, 7, -7, 62, 63, 64, 2**31, 2**53 + 1, 2**62 - 1, -(2**62), 2**62, -(2**64)]
FLOATS = [0.0, -0.0, 0.5, -2.0, 1e38, 1e-38, 1e300, float("inf"), float("nan")]
OTHERS = [True, "a", (1,), None]
VALUES = INTS + FLOATS + OTHERS


def digest(text):
    total = 0
    for character in text:
        total = (total * 31 + ord(character)) % 1_000_000_007
    return total


def is_huge(symbol, a, b):
    if symbol == "*":
        return any(type(v) in (str, tuple) for v in (a, b))
    return symbol in ("**", "<<") and type(b) is int and abs(b) > 64


def outcome(function, a, b):
    try:
        result = function(a, b)
    except (ArithmeticError, TypeError, ValueError) as error:
        return type(error).__name__
    return "complex" if type(result) is complex else repr(result)


for symbol in "+ - * / // % ** << >> & | ^ < <= == != > >=".split():
    digests = set()
    for warm in [(3, 2), (3.0, 2.0), (3, 2.0)]:
        results = []
        for a in VALUES:
            # A new function for each row, so that its site does not give up on the warm types.
            function = eval(f"lambda a, b: a {symbol} b")
            for _ in range(4):
                outcome(function, *warm)
            results += [outcome(function, a, b) for b in VALUES if not is_huge(symbol, a, b)]
        digests.add(digest(" ".join(results)))
    print(symbol, digests)


def negate(a, _):
    return -a


print([outcome(negate, value, None) for value in VALUES])


def grow(text, piece):
    alias = None
    for turn in range(6):
        text += piece
        if turn == 3:
            alias = text
    text += text
    return text, alias


print(grow("a", "b"), grow("a", "é"), grow("é", "€"), grow([0], [1]))

"""A hot loop that unpacks pairs behaves as if it had made each tuple."""

from hot_calls import attempt


def collect(pairs, step=None):
    seen = []
    for first, second in pairs:
        seen.append((second, first))
        if step:
            step()
    return seen[-2:]


def failing(count):
    yield from range(count)
    raise KeyError("source")


def warm(make):
    for _ in range(200):
        collect(make())


table = dict.fromkeys(range(30), "v")
warm(table.items)
print(collect(table.items()), collect({}.items()))
print(attempt(collect, table.items(), table.popitem))
print(collect([(1, 2), [3, 4], "ab"]), attempt(collect, [(1, 2), (3, 4, 5)]))

letters = list("abcdefghij")
warm(lambda: enumerate(letters))
print(collect(enumerate(letters, 2**62 - 5)), collect(enumerate(letters, 2**63 - 5)))
print(collect(enumerate(letters), letters.pop))
print(attempt(collect, enumerate(failing(3))))

warm(lambda: zip(letters, letters))
print(collect(zip(letters, range(3))), attempt(collect, zip(letters, letters, letters)))
print(attempt(collect, zip(letters, range(3), strict=True)))
print(attempt(collect, zip(letters, failing(2))))


def same_target(pairs):
    for item, item in pairs:
        pass
    return item


print(same_target(enumerate("x" * 100)))

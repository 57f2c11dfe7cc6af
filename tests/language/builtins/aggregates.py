"""sum, min, max, any, all, abs and divmod."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(sum([]), sum(range(101)), sum([True, 2], 10), sum([2**62 - 1] * 5), sum([[1], [2]], []))
print(sum([0.1] * 10), sum([1e100, 1.0, -1e100]), sum([1, 2.5, 2**70]), sum([-0.0], -0.0))
print(sum([1e308, 1e308]), sum(number / 10 for number in range(10)))
print(min(3, 1, 2), max([1, 2.5]), max("a", "B", key=str.lower), min([], default=None))
print(max(1, 1.0), min(1.0, 1), max([(1, "b"), (1, "a")], key=None))
print(any([]), all([]), any([0, "", 3]), all([1, []]), any(1 / n for n in (1, 0)))
print(abs(-3), abs(-(2**62)), abs(-0.5), divmod(-7, 2), divmod(7.5, 2))
show(lambda: sum(["a"], ""))
show(lambda: sum([1, "a"]))
show(lambda: min([]))
show(lambda: max())
show(lambda: max(1, 2, default=0))
show(lambda: max([1], other=0))
show(lambda: abs("a"))
show(lambda: divmod("a", 1))

"""iter, next and the iterator types."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def answer():
    return 42
    yield


class Finishes:
    def __next__(self):
        raise StopIteration("done")


print(list(iter([3, 2, 1].pop, 3)), next(iter([]), "default"), next(Finishes(), None))
print(list(enumerate("ab")), list(enumerate(start=2**62 - 1, iterable="ab")))
print(list(zip()), list(zip("ab", range(5))), list(reversed("abc")))
print(list(map(str, [1])), list(map(pow, [2, 3], [3, 2, 1])), list(map(next, [iter([])])))
print(list(filter(None, [0, 1, "", "a"])), list(filter(lambda n: n % 2, range(5))))
print(zip(strict=True).__reduce__(), enumerate("", 5).__reduce__()[1][1])
show(lambda: next(answer()))
show(lambda: next(Finishes()))
show(lambda: next([]))
show(lambda: iter(1, 2))
show(lambda: list(zip("ab", "a", strict=True)))
show(lambda: list(zip("a", "a", "ab", strict=True)))
show(lambda: list(map(max, "a", "ab", strict=True)))
show(lambda: map(str))
show(lambda: filter(None))
show(lambda: reversed({1}))

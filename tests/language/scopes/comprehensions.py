"""The variables of a comprehension are its own."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def hides():
    item = "outer"
    squares = {item: [item * n for n in range(item)] for item in range(3) if item}
    try:
        [1 / item for item in (1, 0)]
    except ZeroDivisionError:
        pass
    return item, squares


def binds_outside():
    total = 0
    sums = [total := total + n for n in range(4)]
    lazy = (last := n for n in "ab")
    return sums, total, list(lazy), last


def leaves_unbound():
    [item for item in "a"]
    return sorted(locals())


print(hides(), binds_outside(), leaves_unbound())
item = "module"
print([(item, other) for item in "ab" for other in (item, 1)], {item for item in "a"}, item)
source = [1, 2]
lazy = (n * factor for n in source)
source, factor = [], 10
print(list(lazy))
show(lambda: (n for n in 1))

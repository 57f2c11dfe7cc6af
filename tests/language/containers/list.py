"""The methods and operators of list."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


items = list("abc")
items.append("d")
items.insert(0, "first")
items.insert(-1, "inner")
items.insert(99, "last")
print(items, items.pop(), items.pop(0), items.pop(-2))
items.extend(items)
items.remove("b")
items.reverse()
print(items, items.index("a", 3), items.count("c"), "d" in items, items.copy() == items)
items *= 0
items += range(3)
items += (letter for letter in "xy")
items *= 2
print(items, [0] * 3, 2 * [1, 2], [1] + [2], [1, 2] < [1, 2, 3], list(range(9, 0, -4)))
items.__init__([1])
items.append(items)
print(items)
items.clear()
show(items.pop)
show(lambda: [1].pop(1))
show(lambda: [1].remove(2))
show(lambda: [1].index(2))
show(lambda: [1][-2])
show(lambda: [1].__setitem__(1, 0))
show(lambda: [1] + (2,))
show(lambda: [1] * 2**62)
show(lambda: [1] * 2**64)
show(lambda: hash([]))
show(lambda: list(iterable=[]))

"""Every slice of a short list is read, deleted and assigned, and checked against its indices."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


bounds = [None, -9, -3, -1, 0, 2, 5, 9]
checked = 0
for start in bounds:
    for stop in bounds:
        for step in [None, -7, -2, -1, 1, 2, 3]:
            selection = slice(start, stop, step)
            chosen = list(range(*selection.indices(6)))
            items = list(range(6))
            assert items[selection] == chosen
            items[selection] = [str(index) for index in chosen]
            assert items == [str(index) if index in chosen else index for index in range(6)]
            del items[selection]
            assert items == [index for index in range(6) if index not in chosen]
            checked += 1
print(checked)

items = [0, 1, 2, 3]
items[1:3] = "abcd"
items[4:1] = [None]
print(items)
items[1:] = items
items[::-1] = items
print(items)
show(lambda: items.__setitem__(slice(None, None, 2), [1]))
show(lambda: items.__setitem__(slice(0, 1), 1))
show(lambda: items[::0])
show(lambda: items[1.0:])

"""Arrays behave as lists do."""

from array import array
from itertools import product


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def agrees_with_list(selection):
    items, model = array("h", range(7)), list(range(7))
    taken = items[selection].tolist() == model[selection]
    items[selection], model[selection] = items[selection][::-1], model[selection][::-1]
    assigned = items.tolist() == model
    del items[selection], model[selection]
    return taken and assigned and items.tolist() == model


bounds = (None, -9, -2, 0, 3, 9)
print(all(agrees_with_list(slice(*each)) for each in product(bounds, bounds, (None, 2, -1, -3))))

items = array("i", [1, 2, 3])
items[1:2] = items
items.insert(-1, 7)
items.extend(items)
items.remove(2)
items.reverse()
print(items, items.pop(), items.pop(0), items.count(1), items.index(1, 4), 7 in items, items[-1])
items[2:] = array("i")
items *= 2
items += array("i", [0])
print(items, items * 0, 2 * items[:1], items + items[:1], list(reversed(items)))
print(items == array("d", items), items < items + items, items != items[::-1], items == [])
print((nan := array("d", [float("nan")])) == nan, items.__copy__(), items.clear(), items)
show(lambda: items[0])
show(lambda: items["a"])
show(lambda: items.pop())
show(lambda: items.index(1))
show(lambda: items + [1])
show(lambda: items + array("b"))
show(lambda: items * "a")
show(lambda: array("d", [1]) * 2**62)
show(lambda: array("i", [1]).__setitem__(slice(None, None, 2), array("i", [1, 2])))


class Clears:
    def __index__(self):
        items.clear()
        return 0


items.append(1)
show(lambda: items.__setitem__(0, Clears()))

"""Containers stay sound when the code that they call changes them."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Clears:
    def __init__(self, container):
        self.container = container

    def __hash__(self):
        return 1

    def __eq__(self, other):
        self.container.clear()
        return False

    def __index__(self):
        self.container.clear()
        return 1


class Watches:
    def __del__(self):
        print("released from", items)


items = [1, 2, 3]
print(Clears(items) in items, items)
items = [1, 2, 3]
show(lambda: items[Clears(items)])
items = [1, 2, 3]
print(items[Clears(items) :])
items = [0, Watches(), 2]
items[1:2] = "ab"
items = [Watches(), 1]
del items[::2]

table = {}
table[Clears(table)] = "old"
table[Clears(table)] = "new"
print(list(table.values()))
members = set()
members.add(Clears(members))
print(Clears(members) in members, len(members))

table = {1: 1}
show(lambda: [table.setdefault(key + 1) for key in table])
members = {1}
show(lambda: [members.add(key + 1) for key in members])
items = [1]
iterator = iter(items)
print(list(iterator), items.append(2), list(iterator))

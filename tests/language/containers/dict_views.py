"""Dict views are live and set-like, and a mapping proxy is read-only."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


table = {1: "a", 2: "b"}
keys, values, items = table.keys(), table.values(), table.items()
table[3] = "c"
print(keys, values, items, len(keys), list(reversed(items)), list(reversed(values)))
print(2 in keys, "c" in values, (1, "a") in items, (1, "b") in items, 1 in items)
print(keys & [2, 5], keys | {7}, keys - {1}, [1, 9] - keys, keys ^ {3, 4})
print(keys == {1, 2, 3}, keys < {1, 2, 3}, keys >= {1}, items != items, keys.isdisjoint([8]))
print({1: [], 2: 0}.items() ^ {1: []}.items())

proxy = keys.mapping
print(repr(proxy), proxy, proxy[1], len(proxy), proxy.get(9), proxy | {0: 0}, proxy == table)
show(lambda: proxy.__ior__({}))
show(lambda: type(proxy)([]))
show(lambda: hash(keys))

"""The methods and operators of dict."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


table = dict([("a", 1), "bc"], d=4)
table[1] = "int"
table[1.0] = "float"
del table["a"]
table["a"] = 0
print(table, list(reversed(table)), table.get("z"), table.get("z", 5), True in table)
print(table.setdefault("a", 9), table.setdefault("e"), table.pop("b"), table.pop("b", None))
print(table.popitem(), table | {"d": 5}, dict.fromkeys("xy", 0), {1: 2, 3: 4} == {3: 4, 1: 2.0})
table |= [("self", table)]
print(table)
table.clear()

squares = {number: number**2 for number in range(1000)}
for number in range(0, 1000, 3):
    del squares[number]
for number in range(1000, 1200):
    squares[number] = 0
    squares.popitem()
print(len(squares), sum(squares.values()), list(squares)[:4], squares.copy() == squares)


class Lengths(dict):
    def __missing__(self, key):
        return len(key)


class Letters:
    def keys(self):
        return "pq"

    def __getitem__(self, key):
        return key.upper()


print(Lengths()["four"], Lengths().get("four"), dict(Letters()), type(Lengths.fromkeys("a")))
show(lambda: {}[(1, 2)])
show(lambda: {}.pop(1))
show({}.popitem)
show(lambda: {[]: 1})
show(lambda: dict([1]))
show(lambda: dict(["abc"]))
show(lambda: dict({}, {}))
show(lambda: {} < {})

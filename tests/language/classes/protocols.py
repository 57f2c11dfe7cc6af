"""What the built-in functions and statements ask of special methods."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def returning(name, result):
    return type("Custom", (), {f"__{name}__": lambda *arguments: result})()


class Indexed:
    def __getitem__(self, index):
        return "abc"[index]

    def __len__(self):
        return 3


print(list(Indexed()), "c" in Indexed(), list(reversed(Indexed())), Indexed()[1:], [*Indexed()])
print(bool(returning("len", 0)), "abc"[returning("index", 1)], 0 in returning("contains", "yes"))
print(f"{returning('format', 'text'):x}", returning("call", 1)(), hash(returning("hash", -1)))
print(float(returning("index", 2)), int(returning("int", 3)), bytes(returning("bytes", b"a")))
for function, name, result in [
    (bool, "bool", 1), (len, "len", -1), (len, "len", "a"), (len, "len", 2**70), (iter, "iter", 1),
    (repr, "repr", 1), (str, "str", 1), (hash, "hash", 1.0), (int, "int", "a"), (hex, "index", 1.0),
    (float, "float", 1), (format, "format", 1),
]:  # fmt: skip
    show(lambda: function(returning(name, result)))
Indexed.__iter__ = Indexed.__reversed__ = None
show(lambda: iter(Indexed()))
show(lambda: reversed(Indexed()))
instance = Indexed()
instance.__len__ = lambda: 9
print(len(instance))

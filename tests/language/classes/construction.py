"""__new__, __init__ and subclasses of built-in types."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Other:
    def __new__(cls, value):
        return value

    def __init__(self, value):
        print("never")


class Returns:
    def __init__(self):
        return 1


class Empty:
    pass


class Abstract:
    pass


print(Other(5))
show(Returns)
show(lambda: Empty(1))
show(lambda: object.__new__(int))
show(lambda: int.__new__(str))
Abstract.__abstractmethods__ = frozenset({"b", "a"})
show(Abstract)

for base, argument in [
    (int, 2**70), (int, 1), (float, 1.5), (complex, 1j), (str, "é"), (bytes, b"a"), (tuple, "ab"),
    (list, "ab"), (dict, {1: 2}), (set, [1]), (frozenset, [1]), (bytearray, b"a"), (KeyError, 1),
]:  # fmt: skip
    instance = type("Derived", (base,), {})(argument)
    instance.tag = base.__name__
    print(repr(instance), vars(instance), isinstance(instance, base), type(base(instance)))

"""Metaclasses that change the MRO, and changes of class that must be refused."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Foreign:
    value = 1


class Adopts(type):
    def mro(cls):
        return [cls, Foreign, object]


class Forgets(type):
    def mro(cls):
        return [object]


adopted = Adopts("Adopted", (), {})
print(adopted.value)
Foreign.value = 2
print(adopted.value, vars(Foreign)["__dict__"].__objclass__)
show(lambda: Forgets("Forgotten", (), {}))


def with_slots(*names):
    return type("Slotted", (), {"__slots__": names})


for names in [("b", "a"), ("a", "c"), ("a", "b", "__weakref__")]:
    show(lambda: setattr(with_slots("a", "b")(), "__class__", with_slots(*names)))
Foreign.__repr__ = Foreign.__str__
try:
    repr(Foreign())
except RecursionError:
    print("RecursionError")

"""The functions that ask about an object."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Thing:
    @property
    def broken(self):
        raise ValueError("not an AttributeError")

    def __dir__(self):
        return ("b", "a")


def local_names(second, first):
    return dir()


thing = Thing()
setattr(thing, "size", 3)
print(getattr(thing, "size"), hasattr(thing, "size"), dir(thing), local_names(1, 2))
delattr(thing, "size")
print(getattr(thing, "size", None), hasattr(thing, "size"), callable(thing), callable(Thing))
print(isinstance(True, (str, int)), issubclass(Thing, int), id(thing) == id(thing), hash(-1))
show(lambda: hasattr(thing, "broken"))
show(lambda: getattr(thing, 1))
show(lambda: len(thing))

"""__getattr__, __getattribute__, __setattr__, __dict__ and __dir__."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Fallback:
    @property
    def broken(self):
        raise AttributeError("inner")

    def __getattr__(self, name):
        return f"fallback {name}"


class Watcher:
    def __getattribute__(self, name):
        print("get", name)
        return object.__getattribute__(self, name)

    def __setattr__(self, name, value):
        super().__setattr__(name.upper(), value)

    def __len__(self):
        return 3

    def __dir__(self):
        return "cab"


class Plain:
    shared = 0


print(Fallback().missing, Fallback().broken)
show(lambda: len(Fallback()))
watcher = Watcher()
watcher.a = 1
print(watcher.A, len(watcher), hasattr(watcher, "a"), dir(watcher))

plain = Plain()
plain.b, plain.a = 1, 2
del plain.b
plain.b = 3
attributes = vars(plain)
attributes["c"] = 4
plain.d = 5
print(attributes, plain.c)
plain.__dict__ = {"shared": 6}
print(plain.shared, attributes)
del plain.__dict__
print(plain.shared, plain.__dict__)
show(lambda: plain.a)
show(lambda: Plain.a)
show(lambda: delattr(plain, "shared"))
show(lambda: delattr(Plain, "a"))
show(lambda: setattr(plain, "__dict__", []))
show(lambda: setattr(object(), "a", 1))
show(lambda: setattr(int, "a", 1))
show(lambda: getattr(plain, 1))

"""Changes to a class reach its instances and subclasses."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class First:
    def name(self):
        return "first"


class Second:
    def name(self):
        return "second"

    def __len__(self):
        return 2


class Child(First):
    """Documented."""

    def __init__(self):
        self.b = self.a = 1


child = Child()
First.__neg__ = lambda self: "negated"
print(child.name(), -child)
Child.__bases__ = (Second,)
print(child.name(), len(child), First.__subclasses__(), Child.__mro__)
show(lambda: -child)
del Second.__len__
print(bool(child), Child.__doc__, Child.__static_attributes__, Child.__firstlineno__)
child.__class__ = First
print(child.name(), vars(child))
Child.__name__, Child.__qualname__, Child.__module__ = "Name", "Outer.Name", "elsewhere"
print(Child, Child.__name__)
show(lambda: setattr(child, "__class__", int))
show(lambda: setattr(Second, "__bases__", (Child,)))
show(lambda: setattr(Child, "__name__", 1))
show(lambda: Child.__dict__.__setitem__("a", 1))

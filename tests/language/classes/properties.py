"""property, classmethod, staticmethod and bound methods."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Box:
    @property
    def size(self):
        """How big."""
        return self._size

    @size.setter
    def size(self, value):
        self._size = value * 2

    fixed = property(lambda self: 1)
    hidden = property()

    @classmethod
    def make(cls, *arguments):
        return cls.__name__, arguments

    @staticmethod
    def helper(argument):
        """Helps."""
        return argument

    def method(self):
        pass


class Crate(Box):
    pass


box = Crate()
box.size = 2
print(box.size, Box.size.__doc__, Box.size.__name__, Box.size.fdel, Box.size.fget(box))
show(lambda: delattr(box, "size"))
show(lambda: setattr(box, "fixed", 2))
show(lambda: box.hidden)
print(box.make(1), Box.make(), box.helper(2), vars(Box)["helper"](3), vars(Box)["helper"].__doc__)
print(vars(Box)["make"].__wrapped__.__name__, vars(Box)["make"].__qualname__, Box.make.__self__)
print(box.method == box.method, box.method is box.method, box.method == Crate().method)
print(box.method.__func__ is Box.method, box.method.__name__, hash(box.method) == hash(box.method))
print(type(box.method)(len, "abc")(), repr(Box.make))
show(lambda: setattr(box.method, "tag", 1))

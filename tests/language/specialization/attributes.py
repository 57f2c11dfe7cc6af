"""A hot attribute site sees every change to the instance, its class and the class's bases."""

from hot_calls import warm


def read(item):
    try:
        return item.x
    except AttributeError:
        return "missing"


def write(item, value):
    item.x = value


def call(item):
    return item.method()


class Base:
    def method(self):
        return "base"


class Plain(Base):
    def __init__(self):
        self.x = 1


item = Plain()
print(warm(read, item), warm(call, item))
Base.x = property(lambda self: "property", lambda self, value: print("setter", value))
print(read(item), warm(read, item))
write(item, 5)
del Base.x
warm(write, item, 2)
del item.x
print(read(item))
Base.x = "class"
print(read(item), warm(read, item))
item.__dict__["x"] = "dict"
print(read(item), warm(read, item))
item.__dict__ = {"method": lambda: "own", "x": "replaced"}
print(read(item), call(item), warm(call, Plain()), call(item))
Base.method = lambda self: "patched"
print(call(Plain()))


class Other:
    x = "other"

    def method(self):
        return "other"


item = Plain()
warm(call, item)
item.__class__ = Other
print(call(item), read(item))


class Late:
    pass


class Holder:
    x = Late()


holder = Holder()
warm(read, holder)
warm(lambda: Holder.x)
Late.__get__ = lambda self, instance, owner: "became a descriptor"
print(read(holder), read(Holder))
warm(write, holder, "own")
print(warm(read, holder))
Late.__set__ = lambda self, instance, value: print("set through it")
write(holder, 1)
print(read(holder))


class Slotted:
    __slots__ = ("x",)


slotted = Slotted()
warm(write, slotted, 3)
print(warm(read, slotted))
del slotted.x
print(read(slotted))
Slotted.__getattr__ = lambda self, name: "fallback"
print(read(slotted))
print([read(each) for each in [Plain(), Other(), slotted, holder, 1, Other] * 40][-6:])


class Child(Other):
    def method(self):
        return "child of " + super().method()


class Sibling(Other):
    def method(self):
        return "sibling"


class Mixed(Child, Sibling):
    pass


print(warm(call, Child()), call(Mixed()), [call(each) for each in [Child(), Mixed()] * 90][-2:])

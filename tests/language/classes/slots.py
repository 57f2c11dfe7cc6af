"""__slots__ and the layouts that they make."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Point:
    __slots__ = ("x", "__hidden")


class Spatial(Point):
    __slots__ = "z"


class Open(Point):
    __slots__ = ("__dict__",)


class Items(list):
    __slots__ = ("label",)


point = Spatial()
point.x, point.z, point._Point__hidden = 1, 2, 3
print(point.x, point.z, Point.x, Point.x.__get__(point), hasattr(point, "__dict__"))
del point.x
show(lambda: point.x)
show(lambda: delattr(point, "x"))
show(lambda: setattr(point, "other", 1))
show(lambda: Spatial.z.__get__(Point()))
opened = Open()
opened.x = opened.y = 1
items = Items("ab")
items.label = "c"
print(vars(opened), items, items.label)
show(lambda: type("Both", (Point, Items), {}))
show(lambda: type("Clash", (), {"__slots__": ["a"], "a": 1}))
show(lambda: type("Wide", (int,), {"__slots__": ["a"]}))
show(lambda: type("Odd", (), {"__slots__": ["a b"]}))

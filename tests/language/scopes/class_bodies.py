"""A class body is a scope that the functions in it skip."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


name = "global"


def build():
    name = other = "enclosing"

    class Body:
        before = name
        name = "class"
        seen = other
        locals()["other"] = "injected"
        injected = other
        first = [each for each in [name]]
        inner = [name for _ in "a"]
        __private = 1

        def method(self, __argument=2):
            return name, self.__private, locals().keys() - {"self", "name"}

        class Nested:
            found = name

    return Body


Body = build()
print(Body.before, Body.seen, Body.injected, Body.first, Body.inner, Body.Nested.found)
print(Body().method(), Body._Body__private, Body.Nested.__qualname__)


def writes_outwards():
    count = 0

    class Body:
        global name
        nonlocal count
        name, count = "rebound", 1

    return count, hasattr(Body, "count")


print(writes_outwards(), name)
show(lambda: exec("class Early:\n def get(): return __class__\n get()"))

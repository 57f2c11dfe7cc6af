"""Hot calls bind keywords, *args and **kwargs as cold ones do, and see the callee change."""

from hot_calls import attempt, warm


def mixed(a, b=2, /, c=3, *rest, d, e=5, **others):
    return a, b, c, rest, d, e, others


def plain(a, b=2, *, c=3):
    return a, b, c


def gather(*values, **named):
    named["seen"] = True
    return values, named


print(warm(lambda: mixed(1, d=4)))
print(warm(lambda: mixed(1, 2, 3, 4, 5, e=6, d=7, a=8)))
print(warm(lambda: mixed(*(1, 2), **{"c": 0, "d": 1, "z": 2})))
print(warm(lambda: mixed(*[1, 2, 3, 4], d=0)))
print(warm(lambda: plain(c=1, b=2, a=3)))

shared = {"x": 1}
print(warm(lambda: gather(1, **shared)), shared)

for call in [
    lambda: plain(1, a=2),
    lambda: plain(1, z=2),
    lambda: plain(b=1),
    lambda: plain(*(1, 2, 3)),
    lambda: mixed(1),
    lambda: gather(**{1: 2}),
]:
    print(warm(lambda: attempt(call)))


def site():
    return plain(1, b=0)


print(warm(site))
plain.__kwdefaults__["c"] = "edited"
print(site())
plain.__kwdefaults__ = None
print(attempt(site))
plain.__code__ = (lambda b, a: (a, b)).__code__
print(attempt(site))


class Name(str):
    pass


print(warm(lambda: mixed(1, **{Name("d"): 1, "".join(["c"]): 2})))


class Manager:
    def __enter__(self):
        return "entered"

    def __exit__(self, *details):
        return True


def managed():
    with Manager() as value:
        raise KeyError
    return value


print(warm(managed))
Manager.__enter__ = staticmethod(lambda: "static")
Manager.__exit__ = classmethod(lambda cls, *details: cls is Manager)
print(managed())


class Failure(ValueError):
    pass


def construct():
    return Failure(1, 2).args, list((1, 2)), dict(a=1)


print(warm(construct))
Failure.__init__ = lambda self, *values: ValueError.__init__(self, "replaced")
print(construct())

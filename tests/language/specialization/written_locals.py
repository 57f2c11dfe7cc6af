# An operand that has been named keeps its value, though `f_locals` then changes its variable.
import sys


def poke(result=1, **changes):
    sys._getframe(1).f_locals.update(changes)
    if isinstance(result, Exception):
        raise result
    return result


class Meddler:
    def meddle(self, *_):
        sys._getframe(1).f_locals["x"] = "new"
        return 1

    __neg__ = __getitem__ = meddle
    field = property(meddle)

    def __iter__(self):
        sys._getframe(1).f_locals["x"] = "new"
        return iter("ab")


class Mortal:
    def __del__(self):
        sys._getframe(1).f_locals["x"] = "released"


def operands(x):
    return x + poke(x=100) + x, (x, poke(x=200), x)


def stored(x):
    y = x + poke(x=100)
    x += poke(x=200)
    return (x, (y := poke(5, x=300)), x), y


def written_twice(x, y=[1]):
    return x, y, poke(x=100, y=[2]), poke(x=200), x, y


def swapped(x):
    y, x = poke(x=100), x
    z, y = x, poke(x=200)
    return x, y, z, x < poke(500, x=1000) < x


def through_hooks(x, meddler=Meddler()):
    results = [(x, -meddler, x)]
    x = 1
    results += [(x, meddler[0], x)]
    x = 2
    results += [(x, meddler.field, x)]
    x = 3
    results += [(x, [*meddler], x)]
    x = 4
    return results, (x, Mortal() is None, x)


def raising(x):
    for result in KeyError(), 1:
        try:
            y = x, poke(result, x=x + 100), x
        except KeyError:
            pass
    return y


def recursive(x, frame=None):
    if frame is None:
        return x + recursive(x, sys._getframe()) + x
    if x < 3:
        frame.f_locals["x"] += 100
        return x + recursive(x + 1, frame)
    return 0


def suspended(x):
    def generate(x):
        yield x + (yield), x

    generator = generate(x)
    next(generator)
    generator.gi_frame.f_locals["x"] = 100
    return generator.send(10)


for case in operands, stored, written_twice, swapped, through_hooks, raising, recursive, suspended:
    print(case.__name__, *{repr(case(1)) for _ in range(40)})

"""Each generator keeps the exception that it is handling."""

import sys


def handling():
    yield sys.exception()
    try:
        raise KeyError("inner")
    except KeyError:
        yield sys.exception()
        yield sys.exception()


generator = handling()
try:
    raise ValueError("outer")
except ValueError:
    print(repr(next(generator)), repr(next(generator)), repr(sys.exception()))
print(sys.exception(), repr(next(generator)))
try:
    generator.throw(TypeError("thrown"))
except TypeError as error:
    print(repr(error.__context__), repr(error.__context__.__context__))
print(sys.exception())

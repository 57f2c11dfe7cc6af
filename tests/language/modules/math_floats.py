"""Rounding, remainders and the parts of a float."""

import math
from math import inf, nan


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Rounds(float):
    def __floor__(self):
        return "floor"

    def __trunc__(self):
        return "trunc"


print(math.floor(-1.5), math.ceil(-1.5), math.trunc(-1.5), math.floor(True), math.ceil(1e20))
print(math.floor(Rounds(1.5)), math.ceil(Rounds(1.5)), math.trunc(Rounds()), math.floor(2.0**62))
print(math.fabs(-3), math.copysign(1, -0.0), math.fmod(-7, 2), math.fmod(1, inf))
print(math.remainder(5, 2), math.remainder(7, 2), math.fma(2**27 + 1, 2**27 - 1, -(2**54)))
print(math.frexp(8), math.frexp(inf), math.modf(-2.5), math.modf(inf), math.ldexp(1, -(10**30)))
print(math.nextafter(1, 2), math.nextafter(0, -1), math.nextafter(1, 2, steps=10**30))
print([math.nextafter(-5e-324, 1, steps=count) for count in range(4)])
print(math.ulp(1), math.ulp(0), math.ulp(1.7976931348623157e308), math.ulp(-inf))
print(math.isfinite(1), math.isinf(-inf), math.isnan(nan), math.isclose(inf, inf))
print(math.isclose(1, 1 + 1e-10), math.isclose(0, 1e-12), math.isclose(a=0, b=1, abs_tol=1))
show(lambda: math.floor(inf))
show(lambda: math.ceil(nan))
show(lambda: math.trunc("1"))
show(lambda: math.fmod(1, 0))
show(lambda: math.fma(inf, 0, 1))
show(lambda: math.fma(1e308, 10, 0))
show(lambda: math.ldexp(1, 1.0))
show(lambda: math.ldexp(1, 1024))
show(lambda: math.nextafter(1, 2, steps=-1))
show(lambda: math.isclose(1, 1, rel_tol=-1))

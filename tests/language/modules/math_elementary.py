"""Powers, logarithms, trigonometry and their errors."""

import math
from math import inf, nan


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(math.pi, math.e, math.tau, inf, nan, math.sqrt(2), math.sqrt(-0.0), math.sqrt(True))
for (
    name
) in "sin cos tan asin acos atan sinh cosh tanh asinh atanh exp exp2 expm1 log1p erf".split():
    print(name, f"{getattr(math, name)(0.5):.13}", getattr(math, name)(nan))
print(math.cbrt(-8), math.acosh(1), math.erfc(inf), math.degrees(math.pi), math.radians(180))
print(
    math.atan2(0.0, -0.0), math.atan2(-0.0, 1), math.pow(2, 0.5), math.pow(nan, 0), math.exp(-inf)
)
print(math.log(8, 2), math.log2(2**2000), math.log10(10**400), math.log(10**400), math.log(inf))
print([math.gamma(n) for n in (1, 5, 23, -200.5, inf)], math.lgamma(1), math.lgamma(-inf))
for function, argument in [
    (math.sqrt, -1), (math.log, 0), (math.log, -1.5), (math.log2, -(10**400)), (math.log1p, -1),
    (math.acos, 2), (math.acosh, 0), (math.atanh, 1), (math.sin, inf), (math.gamma, 0),
    (math.gamma, -inf), (math.gamma, 200), (math.lgamma, -1), (math.exp, 1000), (math.cosh, 1000),
    (math.sqrt, 10**400), (math.sqrt, "4"),
]:  # fmt: skip
    show(lambda: function(argument))
show(lambda: math.log(2, 1))
show(lambda: math.pow(0, -1))
show(lambda: math.pow(-1, 0.5))
show(lambda: math.pow(10, 400))
show(lambda: math.sqrt())
show(lambda: math.sqrt(x=1))

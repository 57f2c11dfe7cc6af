"""Accurate sums, products and distances."""

import math
from math import inf, nan


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(math.fsum([]), math.fsum([0.1] * 10), math.fsum([1e100, 1, -1e100]), math.fsum([-0.0]))
print(math.fsum([1e16, 1, 1e-16]), math.fsum([2.0**53, 1, 2.0**-100]), math.fsum([inf, 1, nan]))
print(math.hypot(), math.hypot(-3), math.hypot(3, 4, 12), math.hypot(nan, inf), math.hypot(nan, 1))
print(math.hypot(3e300, 4e300), math.hypot(3e-320, 4e-320), math.dist([1, 2], iter((4, 6))))
print(math.prod([]), math.prod(range(1, 25)), math.prod([2, 0.5]), math.prod([2], start="ab"))
print(math.sumprod([], []), math.sumprod([1, 2], [3, 2**70]), math.sumprod([0.1] * 10, [True] * 10))
print(math.sumprod([1e100, 1.0, -1e100], [1, 1, 1]), math.sumprod([1.5, inf, 2], [2, 1, 1j]))
show(lambda: math.fsum([inf, -inf]))
show(lambda: math.fsum([1e308, 1e308]))
show(lambda: math.dist([1], [1, 2]))
show(lambda: math.sumprod([1], []))
show(lambda: math.prod([], 1))

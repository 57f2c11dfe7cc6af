"""The functions that the C library would round otherwise give CPython's digits."""

import cmath
import math

for x in [7.3, 0.5, 1e-25, 4.99, 23.0, 24.0, 141.5, 171.6, -0.25, -1.75, -6.5, -150.3, -200.5]:
    print(x, math.gamma(x), math.lgamma(x))

names = "sqrt exp log log10 sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh".split()
for name in names:
    print(name, [getattr(cmath, name)(z) for z in [0.3 + 0.9j, -7.25 + 1.5j, 1 + 1e-200j]])
for name in ["sqrt", "log", "asin", "acos", "atan", "acosh"]:
    print(name, [getattr(cmath, name)(z) for z in [1e308 - 1.5e308j, -5e-324 + 1e-310j]])
print(cmath.exp(710 + 0.8j), cmath.cosh(-710.3 + 1j), cmath.tanh(800 + 1j), cmath.log(0, 2))

# Extra precision ends once an int has outgrown a machine word.
print(math.sumprod([29, 20.182645044186273, 392388251937941938], [2**59, 475.8242151096, -0.61426]))


class Count(int):
    def __float__(self):
        return 1.0


class Point(complex):
    def __complex__(self):
        return 0j


print(math.log(Count(8), 2), math.sqrt(Count(8)), cmath.sqrt(Point(-4)))

"""gcd, lcm, isqrt and counting."""

import math


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(
    math.gcd(), math.gcd(-12), math.gcd(12, 18, -8), math.gcd(6**40, 4**40), math.gcd(-(2**62), 0)
)
print(math.lcm(), math.lcm(4, -6), math.lcm(0, 5), math.lcm(2**61, 3**30))
print([math.isqrt(n) for n in (0, 3, 4, 2**62 - 1, 2**62, 10**41)])
roots = [base**power + 1 for base in (2, 3, 7) for power in range(1, 300)]
print(
    all(
        math.isqrt(r * r) == r == math.isqrt(r * r - 1) + 1 == math.isqrt(r * r + 2 * r)
        for r in roots
    )
)
print([math.factorial(n) for n in (0, 1, 20, 21)], math.factorial(1000) % (10**9 + 7))
print(math.perm(5), math.perm(5, 2), math.perm(2, 5), math.perm(10**20, 2), math.perm(0, 0))
print(math.comb(5, 2), math.comb(2, 5), math.comb(100, 50), math.comb(10**20, 10**20 - 1))
show(lambda: math.gcd(1.0))
show(lambda: math.isqrt(-1))
show(lambda: math.factorial(-1))
show(lambda: math.factorial(10**30))
show(lambda: math.comb(-1, 1))
show(lambda: math.perm(1, -1))
show(lambda: math.perm(10**30, 10**29))
show(lambda: math.comb(10**30, 10**29))

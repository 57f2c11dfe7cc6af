# Arithmetic on both sides of the immediate range and of each limb boundary.
def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


edges = [0, 1, 7, 2**31, 2**62 - 1, 2**62, 2**63, 2**64 - 1, 2**64, 2**128 - 1, 3**100]
values = edges + [-n for n in edges[1:]]

for a in values:
    digest = 0
    for b in values:
        results = [a + b, a - b, a * b, a & b, a | b, a ^ b, a < b, a == b]
        if b:
            assert divmod(a, b) == (a // b, a % b)
            assert a // b * b + a % b == a
            results += [a // b, a % b, hash(a / b)]
        for result in results:
            digest = (digest * 1000003 + result) % (10**30 + 57)
    print(a, digest, ~a, abs(a), hash(a), a.bit_length(), a.bit_count())
    print([a << n for n in (1, 64, 65)], [a >> n for n in (1, 62, 64, 127, 500)])

print((2**200 + 5) - 2**200, (10**40 - 1) // 10**39, 10**40 // 10**39, 7**90 // (7**89 + 1))
print(3**0, (-1) ** (10**30 + 1), 0 ** (10**30), 2**-2, (-3) ** 41)
print(pow(3, 10**20, 10**9 + 7), pow(3, -1, 7), pow(-5, 3, -7), pow(2, 0, 1))
print(10**400 / 10**399, 1 / 10**323, 1 / 10**400, (2**53 + 1) / 1, (2**54 + 6) / 4)
print(round(25, -1), round(35, -1), round(-15, -1), round(10**30 + 5, -1), round(7, 2))
print(2**53 + 1 > 2.0**53, 2**70 == 2.0**70, 2**70 + 1 > 2.0**70, 10**400 < float("inf"))

attempt(lambda: 10**30 // 0)
attempt(lambda: 1 % 0)
attempt(lambda: 0**-1)
attempt(lambda: 1 << -1)
attempt(lambda: 1 << 2**70)
attempt(lambda n: 1 << n, 2**62)
attempt(lambda: 10**400 / 1)
attempt(float, 10**400)
attempt(pow, 2, 2, 0)
attempt(pow, 2, -1, 4)
attempt(pow, 1, 2, "a")

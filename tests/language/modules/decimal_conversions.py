"""A Decimal keeps every digit on its way to and from other types, however long it is."""

import copy
import math
import numbers
import pickle
from decimal import MAX_EMAX, Context, Decimal
from fractions import Fraction


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except (ArithmeticError, TypeError, ValueError) as error:
        return error


class Price(Decimal):
    def __str__(self):
        return f"{Decimal(self):.2f}"


price = Price("1.2349")
print(price, repr(price), float(price), f"{price}")
print([copy.copy(price), copy.deepcopy(price), pickle.loads(pickle.dumps(price))])
print(type(Price.from_float(0.5)), type(Price.from_number(price)), type(-price))

for value in ["\u2003\u0661_2.5\n", "1\0", "1 2", "1e9999999999999999999", (1, [0, 7], -3), b"1"]:
    print(repr(attempt(Decimal, value)), repr(attempt(Context(prec=2).create_decimal, value)))
for parts in [(0, (1, 2), "N"), (1, (5,), "F"), (2, (), 0), (0, (10,), 0), (0, (), "x"), (0, ())]:
    print(repr(attempt(Decimal, parts)))
print(*map(Decimal, [0.1, -0.0, 2.0**70, -math.inf, math.nan, True]), len(str(Decimal(5e-324))))

for text in ["-2.50", "12e3", "0e999999999999", "-sNaN12", "NaN", "Inf"]:
    number = Decimal(text)
    conversions = [int, round, math.floor, math.ceil, float, Decimal.as_integer_ratio]
    print(number.as_tuple(), [attempt(convert, number) for convert in conversions])

# Around the sizes of a limb, a word, and the pieces that long numbers are cut into.
for digits in [18, 19, 20, 38, 39, 76, 77, 589, 608, 609, 1216, 1217, 5000]:
    for integer in [10**digits, 10**digits - 1, -(7**digits), 2 ** (64 * (digits // 19))]:
        number = Decimal(integer)
        assert int(number) == integer == number
        assert hash(number) == hash(integer)
        assert digits > 4000 or str(number) == str(integer)
print(str(Context(prec=5000).sqrt(2))[-8:], str(Context(prec=5000).divide(1, 7))[-8:])
print(Decimal("1" * 5000) + 1, Context(prec=10**6).divide(1, 4))

tenth = Decimal("0.1")
print(tenth == Fraction(1, 10), tenth < 0.1, Decimal(2) == 2 + 0j, Decimal(2) == 2 + 1j)
print(Decimal(f"9e{MAX_EMAX}") > Fraction(1, 77), hash(tenth) == hash(Fraction(1, 10)))
print(hash(Decimal(-1)), hash(Decimal("-Inf")), attempt(hash, Decimal("sNaN")))
print(isinstance(tenth, numbers.Number), isinstance(tenth, numbers.Real))

amount = Decimal("-1234567.891250")
for pattern in ["", "015,.2f", "é^20.3e", "\0>18", "_.6_f", "#.0f", ".1%", "n", "z.0f", "x"]:
    print(repr(attempt(format, amount, pattern)))
print(f"{Decimal('-0.001'):z.1f}")

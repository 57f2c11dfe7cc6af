"""Everyday decimal arithmetic has the digits, signs and signals that the specification gives."""

import decimal
import operator
import random
import zlib
from decimal import Decimal

print(Decimal("1.10") + Decimal("2.205"), Decimal("1.10") - 3, 2 * Decimal("-0.50"))
print(Decimal("-0.0") + Decimal("-0"), Decimal("1.0") - Decimal("1"), Decimal("-0") * 5)
print(*map(repr, map(Decimal, ["007.50", "-.5", "5.", "-000", " 1.5 ", "1_000", "1e3", "+2"])))

for text in ["", "-", ".", "1.2.3", "--1", "1-"]:
    try:
        Decimal(text)
    except decimal.InvalidOperation:
        print("invalid", repr(text))


class Money(Decimal):
    pass


print(type(Money("1.5")).__name__, type(Money("1.5") + Money("1")).__name__)

generator = random.Random(5)
operations = [operator.add, operator.sub, operator.mul, operator.eq, operator.lt, operator.ge]


def operand():
    digits = generator.randrange(10 ** generator.choice([1, 3, 9, 30, 120]))
    sign = generator.choice(["", "-"])
    if generator.random() < 0.2:
        return int(f"{sign}{digits}")
    return Decimal(f"{sign}{digits}e{generator.choice([0, -2, 3, -25, 25, 150])}")


for precision, largest in [(28, 999999), (5, 30), (200, 200)]:
    context = decimal.Context(precision, Emin=-largest, Emax=largest, traps=[])
    digest = 0
    with decimal.localcontext(context) as current:
        for _ in range(400):
            current.clear_flags()
            result = generator.choice(operations)(operand(), operand())
            raised = sorted(flag.__name__ for flag, is_set in current.flags.items() if is_set)
            digest = zlib.crc32(f"{result!r}{raised}".encode(), digest)
    print(precision, digest)

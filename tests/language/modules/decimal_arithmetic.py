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

# Operands that fit a machine word take short cuts, which must stop at each of the context's limits.
modes = sorted(name for name in dir(decimal) if name.startswith("ROUND_"))
short_operations = [operator.add, operator.sub, operator.mul, Decimal.quantize]


def short_operand():
    digits = generator.choice([0, 5, 15, 25, 999, 10**19 - 1, generator.randrange(10**6)])
    return Decimal(f"{generator.choice('+-')}{digits}e{generator.choice([-19, -3, -1, 0, 1, 3])}")


for mode in modes:
    digest = 0
    for precision, largest, clamp in [(28, 99, 0), (3, 5, 0), (19, 21, 1)]:
        with decimal.localcontext(
            prec=precision, rounding=mode, Emin=-largest, Emax=largest, clamp=clamp, traps=[]
        ) as current:
            for _ in range(100):
                current.clear_flags()
                result = generator.choice(short_operations)(short_operand(), short_operand())
                digest = zlib.crc32(f"{result!r}{current}".encode(), digest)
    print(mode, digest)

"""Contexts check their settings, record and trap signals, and belong to a thread or a task."""

import contextvars
import copy
import decimal
import inspect
import threading
from decimal import Context, Decimal, getcontext, localcontext


def show(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, str(error).splitlines()[0][:100])


for text in ["1.00", "1.005"]:
    show(Decimal(text).quantize, Decimal(".01"), rounding="HALF_UP")
for name, value in [("prec", 0), ("prec", 2.0), ("Emin", 1), ("clamp", 2), ("traps", [])]:
    show(setattr, Context(), name, value)
show(Context, traps=[ValueError])
show(delattr, Context(), "prec")
show(decimal.IEEEContext, 64)
show(decimal.IEEEContext, 48)
show(Decimal(1).sqrt, context=1)

context = Context(prec=3, Emax=9)
show(context.divide, 0, 0)
show(context.multiply, 10**9, 10)
show(context.add, 1, 0.5)
print(context, context.flags is context.flags, context.traps == context.traps.copy())
context.flags = dict.fromkeys(context.flags, False)
context.traps[decimal.Inexact] = True
show(context.divide, 1, 3)
print([signal.__name__ for signal, is_set in context.flags.items() if is_set])
print(repr(copy.deepcopy(context)) == repr(context))

with localcontext(traps=[decimal.FloatOperation]) as strict:
    show(Decimal, 0.5)
    show(Decimal.from_float, 0.5)
    show(Decimal.from_number, 0.5)
    show(Decimal(1).__eq__, 1.0)
    show(Decimal(1).__lt__, 1.0)
    print(strict is getcontext())


def third():
    print(Decimal(1) / 3)


with localcontext(prec=4):
    snapshot = contextvars.copy_context()
    thread = threading.Thread(target=third)
    thread.start()
    thread.join()
    third()
snapshot.run(third)
third()

decimal.setcontext(decimal.BasicContext)
print(getcontext() is decimal.BasicContext, getcontext().prec)
print(*map(inspect.signature, [Decimal, Context, localcontext, Decimal.quantize]), sep="\n")

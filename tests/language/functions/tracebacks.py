"""The frames and lines that a traceback records."""

import sys


def entries(error):
    link = error.__traceback__
    while link:
        yield link.tb_frame.f_code.co_name, link.tb_lineno
        link = link.tb_next


def fails(divisor):
    return (
        1
        / divisor
    )  # fmt: skip


def reraises():
    try:
        fails(0)
    except ZeroDivisionError:
        raise


def raises_again():
    try:
        next(fails(0) for _ in "a")
    except ZeroDivisionError as error:
        raise error


for function in (reraises, raises_again):
    try:
        function()
    except ZeroDivisionError as error:
        print(list(entries(error)), sys.exc_info()[2] is error.__traceback__)
        kept = error

last = kept.__traceback__
while last.tb_next:
    last = last.tb_next
print(dict(last.tb_frame.f_locals), last.tb_frame.f_lineno)
print(list(last.tb_frame.f_code.co_positions())[last.tb_lasti // 2])
made = type(last)(None, sys._getframe(), 0, 99)
print(list(entries(kept.with_traceback(made))))
try:
    made.tb_next = made
except ValueError as error:
    print(error)
print(type(last)(None, sys._getframe(), 3, 2).tb_lasti)

"""Exceptions, threads and ctypes, across the boundary."""

import ctypes
import functools
import sys
import threading
import traceback
import types

import habits
from checks import attempt, run


def fail():
    raise ValueError("first")


def tracebacks():
    try:
        habits.call_from_line(fail)
    except ValueError as error:
        entries = traceback.extract_tb(error.__traceback__)
        print([entry.name for entry in entries], entries[1].filename, entries[1].lineno)


def handled_exceptions():
    print(repr(habits.call_while_handling(fail, sys.exception)), sys.exception())
    try:
        habits.call_while_handling(fail, lambda: 1 / 0)
    except ZeroDivisionError as error:
        print(repr(error.__context__))
    try:
        fail()
    except ValueError:
        try:
            habits.sum_of_bytes(1)
        except TypeError as error:
            print(error, repr(error.__context__))


def broken_rules():
    # CPython checks only the calls that it has not specialized.
    attempt(functools.partial(habits.null_without_error))
    attempt(functools.partial(habits.result_with_error))


def wrong_calls():
    attempt(habits.same)
    attempt(habits.peek, 1)
    attempt(lambda: habits.add(left=1))
    attempt(habits.add, 1)
    attempt(habits.add, 1, "a")


def endless_recursion():
    def again():
        habits.call_from_line(again)

    try:
        again()
    except RecursionError:
        print("stopped")


def threads():
    main = threading.get_ident()
    habits.call_on_thread(lambda turn: print(turn, threading.get_ident() == main))


def capsules():
    print(type(habits.make_capsule()) is types.CapsuleType, types.CapsuleType.__name__)


def the_api_through_ctypes():
    name_of = ctypes.pythonapi.PyCapsule_GetName
    name_of.argtypes, name_of.restype = [ctypes.py_object], ctypes.c_char_p
    print(name_of(habits.make_capsule()))
    attempt(name_of, 1)
    negate = ctypes.pythonapi.PyNumber_Negative
    negate.restype = ctypes.py_object
    print(negate(ctypes.py_object(2**80)))


def importing_again():
    del sys.modules["habits"]
    import habits as again

    print(again is habits, again.same(1))


run(
    tracebacks,
    handled_exceptions,
    broken_rules,
    wrong_calls,
    endless_recursion,
    threads,
    capsules,
    the_api_through_ctypes,
    importing_again,
)

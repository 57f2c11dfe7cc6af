"""Leaving a comprehension's loop does not start its line again."""
import sys


def stored():
    x = [i
         for i in range(2)
         if i]
    return x


def nested():
    return [
        i * j
        for i in range(2)
        for j in range(2)
    ]


def iterated():
    for i in [j for j in
              range(2)]:
        continue


def chosen(flag=True):
    x = (0 if not flag else
         [i
          for i in range(2)])
    return x


for function in stored, nested, iterated, chosen:
    lines = []

    def trace(frame, event, argument):
        if event == "line":
            lines.append(frame.f_lineno - function.__code__.co_firstlineno)
        return trace

    sys.settrace(trace)
    function()
    sys.settrace(None)
    print(function.__name__, lines)

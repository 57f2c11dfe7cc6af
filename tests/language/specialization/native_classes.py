"""Calls of built-in classes that have an `__init__` of their own."""

import weakref

from hot_calls import attempt, warm


class Target:
    pass


def make(kind, argument):
    return kind(argument)


def listed(argument):
    return list(argument)


def relisted(depth):
    yield list(relisted(depth - 1)) if depth else "end"


print(warm(listed, "ab"), attempt(listed, 5), attempt(listed, (1 / n for n in (1, 0))))
print(warm(listed, ()), [listed(relisted(2)) for _ in range(70)][-1])
print(warm(make, set, "aa"), make(dict, ["ab"]), make(tuple, "a"), make(KeyError, 1).args)
print(warm(lambda: OSError(2, "gone")).__class__, warm(lambda: OSError(2, "gone")).strerror)

target = Target()
first = weakref.ref(target, lambda _: print("first"))
shared, proxy = weakref.ref(target), weakref.proxy(target)
last = weakref.ref(target, lambda _: print("last"))
print(warm(lambda: weakref.ref(target)) is shared, weakref.proxy(target) is proxy)
del shared
print(weakref.proxy(target) is proxy, weakref.getweakrefcount(target))
del target

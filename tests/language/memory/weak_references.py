"""Weak references and their callbacks."""

import gc
from _weakref import getweakrefcount, getweakrefs, ref


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Target:
    pass


class Keyed(ref):
    __slots__ = ("key",)


target = Target()
plain = ref(target)
older = ref(target, lambda dead: print("older", dead()))
newer = Keyed(target, lambda dead: print("newer", dead.key))
newer.key = "key"
ref(target, lambda dead: print("never"))
print(plain is ref(target) is target.__weakref__, plain == older, getweakrefcount(target))
print(hash(plain) == hash(target), plain() is target, len(getweakrefs(target)))
del target
print(plain(), plain == older, plain in {plain}, older.__callback__)
show(lambda: hash(older))
for value in (1, [], (), object()):
    show(lambda: ref(value))
print([ref(value)() is value for value in (Target, show, gc, set(), (n for n in ""), len)])

target = Target()
target.cycle, target.inside = target, ref(target, lambda dead: print("never"))
outside = ref(target, lambda dead: print("outside"))
del target
gc.collect()

"""object.__getstate__, which copying and pickling start from."""


class Plain:
    pass


class Slotted:
    __slots__ = ("a", "__b", "__weakref__")


class Mixed(Slotted):
    pass


plain, slotted, mixed = Plain(), Slotted(), Mixed()
print(object().__getstate__(), plain.__getstate__(), slotted.__getstate__(), [1].__getstate__())
plain.x = slotted.a = mixed._Slotted__b = mixed.y = 1
print(plain.__getstate__(), slotted.__getstate__(), mixed.__getstate__())


class Custom:
    def __reduce__(self):
        return "own"


class BadArguments:
    def __getnewargs__(self):
        return []


print(Custom().__reduce_ex__(2))
for value in (BadArguments(), (n for n in ""), lambda: 0):
    try:
        value.__reduce_ex__(2)
    except TypeError as error:
        print(error)

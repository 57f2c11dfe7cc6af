"""A change to a class reaches each subclass, however long ago that was last used."""
import gc


class Root:
    value = 0


class Side:
    other = 0


class Middle(Root):
    pass


class Leaf(Middle, Side):
    pass


def read(instance):
    return instance.value, instance.other, type(instance).value


def read_often(instance):
    print({read(instance) for _ in range(20)})


leaf = Leaf()
for step in range(1, 4):
    read_often(leaf)
    Root.value = step
    Root.value *= 10  # a second change, with no use in between
    read_often(leaf)
    Side.other = step
read_often(leaf)


class Stranger:
    value = "stranger"


Middle.__bases__ = (Stranger,)
read_often(leaf)
Stranger.value = "changed"
read_often(leaf)
Root.value = "no ancestor"
read_often(leaf)

made = [type(f"Made{number}", (Side,), {}) for number in range(6)]
print([each().other for each in made])
del made[::2]
gc.collect()
Side.other = "last"
print([each.__name__ for each in Side.__subclasses__()], [each().other for each in made])

"""__init_subclass__, __mro_entries__ and __class_getitem__."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Base:
    def __init_subclass__(cls, colour="none", **rest):
        super().__init_subclass__(**rest)
        print("subclass", cls.__name__, colour)

    def __class_getitem__(cls, item):
        return cls.__name__, item


class StandIn:
    def __mro_entries__(self, bases):
        return (Base,)


class Red(Base, colour="red"):
    pass


class Indirect(StandIn()):
    pass


print(Red[int, 1], Indirect.__bases__, type(Indirect.__orig_bases__[0]), Base.__subclasses__())
show(lambda: type("Extra", (Base,), {}, size=1))
show(lambda: type("Direct", (StandIn(),), {}))
show(lambda: StandIn[int])

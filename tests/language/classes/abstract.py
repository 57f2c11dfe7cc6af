"""What `_abc` does for an abstract class."""
import _abc


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Meta(type):
    def __init__(cls, *arguments):
        _abc._abc_init(cls)

    def __instancecheck__(cls, instance):
        return _abc._abc_instancecheck(cls, instance)

    def __subclasscheck__(cls, subclass):
        return _abc._abc_subclasscheck(cls, subclass)


class Row(metaclass=Meta):
    __abc_tpflags__ = 1 << 5

    def needed(self):
        pass

    needed.__isabstractmethod__ = True


class Virtual:
    def __len__(self):
        return 0


class Derived(Virtual):
    pass


print(Row.__abstractmethods__, Meta("Still", (Row,), {}).__abstractmethods__, isinstance(Derived(), Row))
_abc._abc_register(Row, Virtual)
match Derived():
    case []:
        print(isinstance(Derived(), Row), issubclass(int, Row), Row.__flags__ >> 20 & 1)
show(Row)
show(lambda: _abc._abc_register(Row, 1))

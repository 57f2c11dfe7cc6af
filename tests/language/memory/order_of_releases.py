"""What dies first, when several objects go at once."""
import copy


class Loud:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print(self.name, end=" ")


class Base:
    __slots__ = "z", "a"


class Derived(Base):
    __slots__ = "y", "b", "__dict__"


class Box:
    __slots__ = "width", "height", "area"

    def __setattr__(self, name, value):
        print(name, end=" ")
        object.__setattr__(self, name, value)


def three():
    return [Loud(name) for name in "abc"]


def locals_at_return():
    a, b, c = three()


def locals_at_raise():
    def fail(a, b, c):
        raise ValueError

    try:
        fail(*three())
    except ValueError:
        pass


def locals_of_generator():
    def generate(a, b, c):
        yield

    for _ in generate(*three()):
        pass


def slice_of_list():
    items = three() + [0]
    items[:3] = [1]


def scattered_items():
    items = three() + three()
    del items[::2]
    print("|", end=" ")


def slots():
    instance = Derived()
    for name in "zaybd":
        setattr(instance, name, Loud(name))


def restored_slots():
    box = Box()
    box.area, box.height, box.width = 6, 3, 2
    copy.copy(box)


for case in (locals_at_return, locals_at_raise, locals_of_generator, slice_of_list,
             scattered_items, slots, restored_slots):
    for _ in range(3):
        case()
        print(end="/ ")
    print(case.__name__)

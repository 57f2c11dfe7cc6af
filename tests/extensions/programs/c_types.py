"""An extension's types, and inheritance in both directions."""

import abc
import copy
import datetime
import inspect
import pickle
import weakref

import habits
import shapes
from checks import attempt, run
from shapes import Grid, Guard, Node


def slots_and_members():
    node = Node(3, next="end")
    print(node + 4, len(node), list(node), node[-1], 4 in node, node.next, bool(Node()))
    for action in (lambda: 4 + node, lambda: node[3], lambda: node["a"], lambda: Node("x")):
        attempt(action)
    del node.next
    attempt(getattr, node, "next")
    attempt(setattr, node, "weight", 1.5)
    attempt(setattr, Node, "extra", 1)
    attempt(setattr, Grid, "extra", 1)
    attempt(object.__new__, Node)


def dicts_of_instances():
    node = Node()
    node.colour = "red"
    print(vars(node), habits.same(node).colour)
    node.__dict__ = {"colour": "blue"}
    print(node.colour, hasattr(node, "size"))


def introspection():
    print(Node, Node.__doc__, inspect.signature(Node), Node.weight.__doc__, Guard.__module__)
    print(inspect.signature(habits.keep), habits.keep.__doc__, habits.keep.__self__ is habits)
    print(type(habits.keep), type(Node.__add__), type(vars(Node)["ring"]), Node.ring.__doc__)
    print(pickle.loads(pickle.dumps(habits.keep)) is habits.keep)


def pickling():
    twin = pickle.loads(pickle.dumps(Node(2, [1])))
    print(twin.weight, twin.next, copy.deepcopy(twin).next is twin.next)
    attempt(pickle.dumps, Grid())


def python_subclasses():
    class Heavy(Node):
        def __init__(self):
            super().__init__(2)

        def __add__(self, other):
            return "heavy", super().__add__(other)

        def __radd__(self, other):
            return "reflected"

    print(habits.add(Heavy(), 1), habits.add(Node(), Heavy()), habits.add(1, Heavy()))
    Heavy.__add__ = lambda self, other: "replaced"
    print(habits.add(Heavy(), 1))
    del Heavy.__add__
    print(habits.add(Heavy(), 1), habits.describe(Heavy()))


def changing_class():
    class First(Node):
        pass

    class Second(Node):
        pass

    node = First()
    node.__class__ = Second
    print(habits.describe(node))


def c_subclasses():
    class Plain:
        def greet(self):
            return "hello"

    cases = [(float, 1.5), (str, "é€"), (list, [1]), (dict, {1: 2}), (set, {1}), (KeyError, "k")]
    for base, argument in [*cases, (datetime.timedelta, 2), (complex, 1j)]:
        made = shapes.tagged(base)(argument)
        made.tag = 7
        print(habits.same(made) is made, made.tag, isinstance(made, base), base.__str__(made))
    print(shapes.tagged(Plain)().greet(), shapes.bare_float(shapes.tagged(float)) * 2)


def metaclasses():
    meta = shapes.tagged(type)

    class Shaped(metaclass=meta):
        pass

    class Abstract(Guard, abc.ABC):
        @abc.abstractmethod
        def area(self): ...

    Shaped.tag = 5
    print(Shaped.tag, type(habits.same(Shaped)) is meta, "tag" in vars(Shaped))
    attempt(Abstract)


def late_changes():
    def ask():
        return getattr(Node(), "late", None)

    for value in (1, 2):
        shapes.put_in_type(Node, "late", value)
        print({ask() for _ in range(50)})


def module_state():
    guard = Guard()
    print(guard.count() + 1 == guard.count())


def buffers():
    grid = Grid()
    with memoryview(grid) as view:
        view[1, 0] = 2.0
        print(view.tolist(), view.f_contiguous, view.obj is grid, grid.loans)
    print(grid.loans, len(pickle.PickleBuffer(grid).raw()))
    attempt(habits.sum_of_bytes, grid)
    print(habits.sum_of_bytes(bytearray(b"ab")), habits.sum_of_bytes(memoryview(b"abc")[1:]))


def slots_set_once_ready():
    table = shapes.Table(a=1)
    print(shapes.Late(), weakref.ref(table)() is table, list(shapes.bare_values(table)))


def a_mixin_comes_first():
    class Mixed(shapes.Mixin, Node):
        pass

    before = shapes.count_nodes()
    mixed = Mixed(3)
    print(mixed.weight, shapes.count_nodes() - before)


run(
    slots_and_members,
    dicts_of_instances,
    introspection,
    pickling,
    python_subclasses,
    changing_class,
    c_subclasses,
    metaclasses,
    late_changes,
    slots_set_once_ready,
    a_mixin_comes_first,
    module_state,
    buffers,
)

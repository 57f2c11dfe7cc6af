"""The commonest crossings have paths of their own, which must do all that the general ones do."""

import gc
import sys
import weakref

import cells
from checks import attempt, run


def instances_die_promptly():
    Cell = cells.make_cell_type()
    chain = None
    for _ in range(500):
        chain = Cell(chain, 1000, "text")
    print(cells.count_cells(), chain[0][0][1:])
    del chain
    print(cells.count_cells())
    attempt(lambda: [Cell(), Cell(), 1 / 0])
    print(cells.count_cells())


def an_instance_outlives_its_class():
    cell = cells.make_cell_type()(1)
    watcher = weakref.ref(type(cell))
    gc.collect()
    print(cell[0], watcher() is type(cell))
    del cell
    gc.collect()
    print(watcher())


def a_kept_tuple_of_arguments_is_collected():
    Cell = cells.make_cell_type()
    ring = []
    ring.append(Cell(ring))
    Cell.own = Cell(Cell)
    del ring, Cell
    gc.collect()
    print(cells.count_cells())


def special_methods_change():
    Cell = cells.make_cell_type()

    class Child(Cell):
        pass

    both = Cell(5), Child(6)
    print([each[0] for each in both])
    original = Cell.__getitem__
    Cell.__getitem__ = lambda self, key: -original(self, key)
    print([each[0] for each in both])
    del Cell.__getitem__
    attempt(lambda: both[1][0])


def any_number_of_arguments():
    cell = cells.make_cell_type()()
    for count in range(5):
        print(cell(*[1000, 2.5, "ab", (1, "cd")][:count]))
    print(cell(1, name=2), len(cell(*range(1000, 1020))[0]))


def a_hash_that_fails_silently():
    try:
        hash(cells.make_cell_type()())
    except SystemError:
        print("SystemError")


def subclasses_of_float():
    First, Second = cells.derive(float), cells.derive(float)

    class Both(First, Second):
        pass

    print([(cells.make_float(each) * 2, each(4) + 1) for each in (First, Second, Both)])


def a_property_with_its_own_doc():
    def getter(self):
        """From the getter."""

    Derived = cells.derive(property)
    print(Derived(getter).__doc__, Derived(getter, None, None, "Given.").__doc__)


def setting_the_handled_exception():
    print(cells.set_handled(KeyError("set")), repr(sys.exception()))
    print(repr(cells.set_handled(None)), sys.exception())
    try:
        raise ValueError("caught")
    except ValueError:
        print(repr(cells.set_handled(KeyError("other"))), repr(sys.exception()))
    print(sys.exception())


def code_with_arguments():
    def function(first, second, third):
        return first, second, third

    print(cells.run_code(function.__code__, 1, "second", 2, 3))


run(
    instances_die_promptly,
    an_instance_outlives_its_class,
    a_kept_tuple_of_arguments_is_collected,
    special_methods_change,
    any_number_of_arguments,
    a_hash_that_fails_silently,
    subclasses_of_float,
    a_property_with_its_own_doc,
    setting_the_handled_exception,
    code_with_arguments,
)

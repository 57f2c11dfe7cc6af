"""Both sides see one object, though C reads and writes its fields without a call."""

import datetime
import heapq
import json
import marshal
import operator
import pickle

import habits
from checks import run

EDITS = [
    lambda x: x.append("a"),
    lambda x: x.extend(each for each in (1.5, 2**70)),
    lambda x: x.insert(-1, None),
    lambda x: x.pop(0),
    lambda x: x.remove(None),
    lambda x: operator.setitem(x, -1, 9),
    lambda x: operator.setitem(x, slice(1, 3), "xyz"),
    lambda x: operator.delitem(x, slice(None, None, 3)),
    lambda x: operator.imul(x, 2),
    lambda x: x.reverse(),
    lambda x: x.sort(key=str),
    lambda x: x.__init__([5, 3, 8, 1]),
    heapq.heapify,
    lambda x: heapq.heappush(x, 0),
    heapq.heappop,
]
READS = [len, bool, repr, tuple, sorted, sum, json.dumps, pickle.dumps]
READS += [lambda x: marshal.loads(marshal.dumps(x))]
READS += [lambda x: (x[-1], x[::-2], x + x, 2 * x, 8 in x, x.index(8), x == [1], [*reversed(x)])]


def a_list_that_c_holds():
    shared, private = [1, 2, 3], [1, 2, 3]
    habits.keep(shared)
    for edit in EDITS:
        assert edit(shared) == edit(private)
        assert habits.peek() == tuple(private), (habits.peek(), private)
    print([read(shared) == read(private) for read in READS], type(shared))
    shared.clear()
    print(habits.peek())
    habits.keep(None)


def a_list_that_comes_and_goes():
    items = list(range(6))
    for item in items:
        habits.swap_ends(items)
        print(item, end=" ")
    first, *_, last = items
    print(first, last, items)
    items.sort(key=lambda item: -habits.same(item))
    print(items)


def a_list_that_grows_while_c_reads_it():
    items = [3]
    habits.walk(items, lambda item: item and items.append(item - 1))
    print(items)


def lists_in_themselves_and_deep():
    inside = []
    inside.append(inside)
    deep = []
    for _ in range(2_000):
        deep = [(deep,)]
    print(habits.same(inside), habits.same(deep) is deep, len(deep[0][0][0][0]))


def sizes_are_written_through():
    for container, grow in [({}, {1: 2, 3: 4}), (set(), {1, 2, 3})]:
        habits.keep(container)
        container.update(grow)
        print(habits.peek(), end=" ")
        container.pop(*([1] if isinstance(container, dict) else []))
        print(habits.peek(), end=" ")
        container.clear()
        print(habits.peek())
    data = bytearray(b"short")
    habits.keep(data)
    data += b"er" * 40
    del data[:70]
    print(habits.peek())
    habits.keep(None)


def borrowed_pointers_last():
    print(habits.fill_afterwards(), habits.borrow_number({"number": 123456}))


def a_tuple_that_c_reuses():
    saved = []
    habits.reuse_tuple(print)
    habits.reuse_tuple(saved.append)
    print(saved)


def fields_of_values():
    for value in (
        "a",
        "aé",
        "a€",
        "a🐍",
        5,
        -(2**62),
        2**100 + 7,
        datetime.datetime(2020, 1, 2, 3),
    ):
        print(habits.describe(value), habits.same(value) == value)
    for value in ([], {}, 1.5, None, range(2), len):
        print(habits.describe(value))
    nan = float("nan")
    print(habits.same(nan) is nan, habits.add([1], [2]), habits.add(2**62, 2**62))


def text_that_c_has_seen_does_not_change():
    text = "".join(["a"] * 40)
    habits.keep(text)
    text += "b"
    print(len(text), len(habits.kept()), habits.describe(text))
    habits.keep(None)


run(
    a_list_that_c_holds,
    a_list_that_comes_and_goes,
    a_list_that_grows_while_c_reads_it,
    lists_in_themselves_and_deep,
    sizes_are_written_through,
    borrowed_pointers_last,
    a_tuple_that_c_reuses,
    fields_of_values,
    text_that_c_has_seen_does_not_change,
)

"""Native containers ask a subclass's overrides where CPython's do, and notice changes."""

import array
import bisect
import codecs
import datetime
import pickle
import sys
from collections import OrderedDict


def show(function, *arguments):
    try:
        print(function(*arguments))
    except (RuntimeError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


ordered = OrderedDict(a=1, b=2)
ordered.move_to_end("a")
for name in ["keys", "values", "items"]:
    view = getattr(ordered, name)()
    print(view, isinstance(view, type(getattr({}, name)())), list(reversed(view)))
    show(type(view))
print({"a": 0, "b": 0}.keys() == ordered.keys(), {"a": 1}.items() ^ ordered.items())


class Uncounted(OrderedDict):
    def __len__(self):
        return 0


class Doubled(list):
    def __getitem__(self, index):
        return 2 * super().__getitem__(index)


class Shifted(datetime.date):
    def timetuple(self):
        return datetime.date(self.year, 5, 6).timetuple()


print(Uncounted(a=1), array.array("i", Doubled([1, 2])), Shifted(800, 1, 1).strftime("%Y %m %b"))
show(bisect.bisect, {0: 1}, 1)
show(codecs.getdecoder("gbk"), b"a", "strict\0")


class Emptier:
    def __reduce__(self):
        items.clear()
        return int, ()


for protocol in [0, 2]:
    items = [Emptier(), 1, 2]
    show(pickle.dumps, items, protocol)

sys.addaudithook(lambda event, arguments: event == "array.__new__" and print(event, arguments))
array.array("d")
array.array("b", b"ab")

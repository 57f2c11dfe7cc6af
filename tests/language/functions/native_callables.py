"""What native functions and descriptors say of themselves."""
import math


def function():
    pass


for each in [len, [].append, list.append, object.__init__, (1).__add__, vars(dict)["fromkeys"]]:
    print(type(each).__name__, each.__qualname__)
print(type(type(function).__globals__).__name__, type(type(function).__code__).__name__)
print(math.sqrt.__self__ is math, math.sqrt.__reduce__(), list.append.__reduce__())
print(list.append.__text_signature__, dict.fromkeys.__text_signature__, enumerate.__text_signature__)

print(type(vars(str)["maketrans"]), type(str.maketrans), str.maketrans("a", "b"))
print(type(frozenset().__contains__), type({}.__getitem__), type(().__getitem__))
try:
    vars(dict)["fromkeys"].__reduce_ex__(2)
except TypeError as error:
    print(error)
print([each.__text_signature__ for each in (map, zip, filter, reversed, range)])
print(iter([]).__next__.__doc__, "len(self)" in list.__len__.__doc__)

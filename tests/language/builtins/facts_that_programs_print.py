"""Signatures, hashes and orders that end up in output, and names that reach hooks as given."""
import decimal
import inspect
import io
import sys
import threading
import types

for each in list, tuple, set, frozenset, float, complex, bytes.center, types.CodeType:
    print(inspect.signature(each))
print(hash(None), None.__hash__(), {None, 1, 2})

keys = {1: 0, 9: 0, 17: 0}.keys()
for other in {17, 9, 1}, frozenset([17, 9, 1]), {17: 0, 9: 0, 1: 0}.keys(), [17, 9, 1], {9.0, 1.0}:
    print(list(keys & other), list(other & keys))


class Name(str):
    pass


class Echo:
    def __getattr__(self, name):
        return type(name).__name__

    def __setattr__(self, name, value):
        print("set", type(name).__name__)

    def __delattr__(self, name):
        print("deleted", type(name).__name__)


print(getattr(Echo(), Name("field")), getattr(Echo(), Name("field"), None))
setattr(Echo(), Name("field"), 1)
delattr(Echo(), Name("field"))

print(isinstance(threading.ExceptHookArgs, type))
sys.stderr = io.StringIO()
for error in KeyError("lost"), SystemExit():
    thread = threading.Thread(name="worker")
    threading.excepthook(threading.ExceptHookArgs([type(error), error, None, thread]))
print(sys.stderr.getvalue())

text, data, huge = "x" * 50 + sys.platform, bytes(50), 1 << 5000
print(text + "" is text, "" + text is text, b"" + data is data, data + b"" is data)
print(b"".join([data]) is data, huge > 1e308, -huge < -1e308, divmod(7, huge), -7 // huge)


class Query:
    def __iter__(self):
        return iter("ab")

    def __len__(self):
        print("counted")
        return 2


print(tuple(Query()), list(Query()), pow(10, 2, decimal.Decimal(7)))

import copy
import gc
import json
import pickle
import sys
import weakref
from collections import OrderedDict, abc


def attempt(function, *arguments):
    try:
        print(function(*arguments))
    except Exception as error:
        print(type(error).__name__, error)


d = OrderedDict([("a", 1), ["b", 2]], c=3, self=4)
d.move_to_end("a")
d.move_to_end("c", last=False)
d["b"] = 5
print(d, list(reversed(d)), d.keys(), d.values(), d.items(), list(reversed(d.items())))
print(dict(d), {**d}, (lambda **names: names)(**d), json.dumps(d), type(d.popitem).__name__)
print(d.popitem(), d.popitem(last=False), d.pop("b"), d.pop("b", default=0), d.setdefault("e"), d)
for method in (d.move_to_end, d.pop, d.__delitem__):
    attempt(method, "missing")
attempt(OrderedDict().popitem)
for pairs in ([()], ["a"], ["abc"], 1):
    attempt(OrderedDict, pairs)
attempt(d.update, (), ())

# Equality minds the order only between two of them.
ab, ba = OrderedDict.fromkeys("ab", value=0), OrderedDict.fromkeys("ba", 0)
print(ab == ba, ab != ba, ab == dict(ba), ab == ab.copy(), ab == 1, {"z": 1} | ab, ab | {"a": 1})
print(ab.keys() == ba.keys(), {"a": 0}.items() < ab.items(), {"a", "z"} - ab.keys())
print(ab.keys() ^ ba.keys(), ("a", 0) in ab.items(), 0 in ab.values(), ab.keys().mapping["a"])
print(isinstance(ab.keys(), abc.KeysView), isinstance(ab.items(), abc.Set))
print(isinstance(ab.values(), abc.ValuesView), ab.keys().isdisjoint("xy"))

ab |= [("me", ab)]
ab.note = "kept"
for twin in (copy.deepcopy(ab), pickle.loads(pickle.dumps(ab))):
    print(twin, twin.note, twin["me"] is twin)
iterator = iter(ba.items())
next(iterator)
print(list(copy.copy(iterator)), list(iterator))
reference = weakref.ref(ab)
del ab
gc.collect()
print(reference())

# Nodes are used again, and the table grows, as a list of the keys predicts.
d, model, seed = OrderedDict(), [], 1
for _ in range(1500):
    seed = seed * 48271 % 2147483647
    key, action = (seed >> 8) % 70 * 1024, seed % 5
    if key not in d:
        d[key] = None
        model.append(key)
    elif action < 2:
        d.move_to_end(key, action)
        model.remove(key)
        model.insert(len(model) * action, key)
    elif action < 4:
        assert d.popitem(action - 2)[0] == model.pop(2 - action)
    else:
        del d[key]
        model.remove(key)
print(list(d) == model, list(reversed(d)) == model[::-1], len(d))

for change in (lambda: d.move_to_end(1), d.clear, lambda: dict.pop(d, 2)):
    d = OrderedDict.fromkeys((1, 2, 3))
    iterator = iter(d)
    change()
    attempt(next, iterator)
attempt(list, d.values())


class Logged(OrderedDict):
    def __setitem__(self, key, value):
        print("set", key)
        super().__setitem__(key, value)

    def __missing__(self, key):
        return "missing"


d = Logged(a=1)
print(d.setdefault("b", 2), d.pop("c", None), d["c"], d.copy(), d.popitem())


class Clearing:
    patience = 1

    def __hash__(self):
        return 0

    def __eq__(self, other):
        Clearing.patience -= 1
        if Clearing.patience < 0:
            d.clear()
        return True


d = OrderedDict.fromkeys((Clearing(), 1))
attempt(d.__eq__, OrderedDict.fromkeys((Clearing(), 1)))

# A key that empties the dict while it is looked up. CPython crashes here.
if sys.implementation.name != "cpython":
    d[Clearing()] = 1
    try:
        d.move_to_end(Clearing(), last=False)
    except KeyError:
        pass
print(d)

"""The collector frees cycles through every kind of object."""

import gc
import itertools
import sys
from _weakref import ref


class Node:
    def method(self):
        pass


def suspended(node):
    next(generator := (node for _ in "ab"))
    return generator


def caught(node):
    try:
        raise KeyError
    except KeyError as error:
        return error


gc.disable()
for link in [
    lambda node: node, lambda node: [node], lambda node: (node,), lambda node: {node: 1},
    lambda node: {node}, lambda node: node.method, lambda node: lambda: node, suspended, caught,
    lambda node: sys._getframe(), lambda node: type("Class", (), {"node": node})(), vars,
    lambda node: iter([node]), lambda node: {1: node}.items(), lambda node: slice(node),
    lambda node: property(node), lambda node: [node].append, itertools.repeat,
    lambda node: itertools.product([node]), lambda node: itertools.tee([node]),
]:  # fmt: skip
    node = Node()
    node.link = link(node)
    watcher = ref(node)
    del node
    print(watcher() is not None, gc.collect() > 0, watcher())

gc.enable()
node = Node()
node.link, watcher = node, ref(node)
for _ in range(200_000):
    node = Node()
    node.link = node
print("collected unasked:", watcher() is None)

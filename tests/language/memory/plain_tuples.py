"""Tuples that can be part of no cycle escape the collector, and all others are still collected."""

import gc
import marshal
import weakref


class Node:
    pass


makers = {
    "display": lambda item: (1, item),
    "nested": lambda item: (1, (2.0, (item,))),
    "constructor": lambda item: tuple([1, item]),
    "sum": lambda item: (1,) + (item,),
    "zip": lambda item: list(zip([1, 2], ["a", item]))[1],
    "enumerate": lambda item: list(enumerate(["a", item]))[1],
    "items": lambda item: list({1: 2, 3: item}.items())[1],
    "arguments": lambda item: (lambda *values: values)(1, item),
}
for name, make in makers.items():
    for _ in range(30):
        plain = make("text")
    node = Node()
    node.cycle = make(node)
    watcher = weakref.ref(node)
    del node
    for _ in range(3):
        gc.collect()
    print(name, watcher() is None, gc.is_tracked(plain))

loaded = marshal.loads(marshal.dumps(((1, "a"), (2, []))))
node = Node()
loaded[1][1].extend([loaded, node])
watcher = weakref.ref(node)
del loaded, node
gc.collect()
print(watcher() is None, sorted(gc.get_referents(("b", "a"))))

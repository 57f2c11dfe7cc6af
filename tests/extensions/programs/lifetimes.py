"""When objects with a C half are finalized, freed and collected."""

import gc
import weakref

import habits
from checks import run
from shapes import Guard, Node, count_nodes


class Plain:
    pass


def held_by_either_side():
    plain = Plain()
    plain.mark = 1
    watcher = weakref.ref(plain)
    habits.keep(plain)
    del plain
    gc.collect()
    print(habits.kept().mark, watcher() is habits.kept())
    habits.keep(None)
    print(watcher())


def freed_promptly():
    node = Node(next=Node())
    watcher = weakref.ref(node.next, lambda _: print("called back"))
    print(count_nodes())
    del node
    print(count_nodes(), watcher())


def cycles():
    class Sub(Node):
        pass

    for cls in (Node, Sub):
        for wrap in (lambda x: x, lambda x: [x], lambda x: (x,), lambda x: {1: x}, ValueError):
            node = cls()
            node.next = wrap(node)
        node.own = node
        cls.ring()
    watcher = weakref.ref(Sub)
    del node, cls, Sub
    gc.collect()
    print(count_nodes(), watcher())


def a_cycle_that_c_holds_is_left_whole():
    node = Node(5)
    node.next = [node, "intact"]
    habits.keep(node)
    del node
    gc.collect()
    print(habits.kept().next[1], habits.kept().next[0].weight)
    habits.keep(None)


def long_chains():
    head = None
    for _ in range(3_000):
        head = Node(next=[head])
    del head
    print(count_nodes())


def finalizers():
    saved = []
    guard = Guard()
    guard.action = saved.append
    del guard
    print(len(saved))
    saved.clear()  # it has had its turn
    guard = Guard()
    guard.action = lambda _, cycle=[guard]: print("finalized in a cycle")
    del guard
    gc.collect()
    print(saved)


def python_finalizers():
    class Loud(Node):
        def __del__(self):
            print("goodbye", self.weight)

    habits.keep(Loud(1))
    print("kept")
    habits.keep(None)


def suspended_generators():
    def count():
        try:
            yield 1
            yield 2
        finally:
            print("closed")

    habits.keep(count())
    print(next(habits.kept()), next(habits.kept()))
    habits.keep(None)


run(
    held_by_either_side,
    freed_promptly,
    cycles,
    a_cycle_that_c_holds_is_left_whole,
    long_chains,
    finalizers,
    python_finalizers,
    suspended_generators,
)

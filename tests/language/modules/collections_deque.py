"""deque."""
from _collections import deque


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


items = deque(range(20))
for turn in (3, -7, 100):
    items.rotate(turn)
    items.appendleft(items.pop())
del items[2], items[-3]
items.insert(1, "a")
items.insert(-1, "b")
items.remove(0)
items.reverse()
items[0] = None
print(items, items.index("a"), items.count(1), "b" in items, list(reversed(items))[:2])

bounded = deque("abc", maxlen=4)
bounded.extendleft("xy")
print(bounded, bounded * 2**40, bounded + bounded, deque("ab") * 2, bounded.copy().maxlen)
print(deque("ab") < deque("b"), deque([1]) == deque([1.0]), deque() == [], bounded.__reduce__()[1])
bounded.append(bounded)
print(bounded, iter(bounded).__length_hint__())
show(lambda: [items.pop() for _ in items])
show(lambda: bounded.insert(0, 0))
show(lambda: bounded[4])
show(lambda: bounded[:1])
show(lambda: deque().popleft())
show(lambda: deque([], -1))
show(lambda: deque("ab") * 2**62)

"""Finalizers in a cycle see it whole, run once, and may bring it back."""

import gc

gc.disable()  # the output shows when each collection happens
seen = []


class Partner:
    def __del__(self):
        seen.append(self.other.other is self)


class Phoenix:
    def __del__(self):
        seen.append(self)


def holds_itself():
    try:
        itself = yield
        yield
    finally:
        print("generator closed")


left, right = Partner(), Partner()
left.other, right.other = right, left
del left, right
gc.collect()
print(seen)

seen.clear()
phoenix = Phoenix()
phoenix.cycle = [phoenix]
del phoenix
gc.collect()
print(len(seen.pop().cycle), gc.collect() > 0, seen)

next(generator := holds_itself())
generator.send(generator)
del generator
print("before the collection")
gc.collect()

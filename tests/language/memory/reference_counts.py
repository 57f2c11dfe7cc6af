"""pandas knows a temporary by these counts."""

import sys


class Thing:
    def count(self):
        return sys.getrefcount(self)

    def count_of_part(self):
        return sys.getrefcount(self.part)


def counts():
    thing = Thing()
    thing.part = Thing()
    return sys.getrefcount(thing), Thing().count(), thing.count_of_part(), sys.getrefcount(Thing())


print({counts() for _ in range(100)})
kept = Thing()
print(sys.getrefcount(kept))

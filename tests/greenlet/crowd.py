"""More greenlets at once than could each have a guard, under Linux's usual limit on mappings."""

from greenlet import getcurrent, greenlet

COUNT = 36_000
main = getcurrent()
workers = [greenlet(lambda number: number + main.switch()) for _ in range(COUNT)]
for number, worker in enumerate(workers):
    worker.switch(number)
with open("/proc/self/maps") as mappings:
    assert len(mappings.readlines()) < 40_000
assert [worker.switch(1) for worker in workers] == list(range(1, COUNT + 1))

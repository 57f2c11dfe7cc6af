"""A change of backend reaches a frame whose greenlet was suspended at the time."""

import krait
from greenlet import getcurrent, greenlet


def count_between_pauses():
    while True:
        for _ in range(1000):
            pass
        getcurrent().parent.switch()


def runs_in_quicken():
    return sum(row["runs"] for row in krait.operations(count_between_pauses))


(worker := greenlet(count_between_pauses)).switch()
before = runs_in_quicken()
assert before >= 1000
krait.use_backend("switch")
worker.switch()
krait.use_backend("quicken")
assert runs_in_quicken() - before < 10

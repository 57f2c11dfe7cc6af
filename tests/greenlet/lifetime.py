"""Greenlets that are dropped before their end."""

import gc
import posix
import sys
from _weakref import ref

from checks import in_thread, run_tests
from greenlet import GreenletExit, getcurrent, greenlet

main = getcurrent()


def suspended(log, kind=greenlet):
    def wait():
        try:
            main.switch()
        except GreenletExit:
            log.append(type(getcurrent()))

    (worker := kind(wait)).switch()
    return worker


def test_dropped():
    class Plain(greenlet):
        pass

    class WithFinalizer(greenlet):
        def __del__(self):
            log.append("finalized")

    log = []
    suspended(log, Plain)
    suspended(log, WithFinalizer)
    assert log == [Plain, "finalized", greenlet]


def test_in_a_cycle():
    worker = suspended(log := [])
    worker.itself = worker
    watcher = ref(worker)
    del worker
    gc.collect()
    assert (log, watcher()) == ([greenlet], None)


def test_dropped_by_another_thread():
    workers = [suspended(log := [])]
    in_thread(workers.clear)
    assert log == []
    getcurrent()
    assert log == [greenlet]


def test_its_thread_has_ended():
    def start():
        (worker := greenlet(lambda: worker.parent.switch())).switch()
        return worker, worker.gr_frame

    worker, frame = in_thread(start)
    assert (worker.dead, bool(worker), worker.gr_frame) == (True, False, None)
    del worker
    assert frame.f_code.co_name == "<lambda>"


def test_one_that_refuses():
    def refuse():
        try:
            main.switch()
        finally:
            main.switch()

    reports = []
    sys.unraisablehook = lambda report: reports.append(str(report.exc_value))
    greenlet(refuse).switch()
    sys.unraisablehook = sys.__unraisablehook__
    assert len(reports) == 1 and reports[0].startswith("GreenletExit did not kill"), reports


def test_switch_in_a_finalizer():
    class Pausing:
        def __del__(self):
            main.switch()

    def drop_nested():
        nested = [Pausing()]
        for _ in range(40):
            nested = [nested]

    (worker := greenlet(drop_nested)).switch()
    nested = [target := {1}]
    watcher = ref(target)
    for _ in range(100):
        nested = [nested]
    del target, nested
    assert watcher() is None
    worker.switch()
    assert worker.dead


def test_arguments_and_result_are_released():
    values = [{1}]
    watcher = ref(values[0])
    (worker := greenlet(lambda value: value)).switch(values.pop())
    assert worker.dead and watcher() is None


class Last:
    """At exit, greenlets can still be switched to, but none is made to end."""

    def __init__(self):
        self.left = suspended(log := [])
        self.log = log
        self.unstarted = greenlet(lambda: "ran")

    def __del__(self):
        try:
            assert (self.log, self.unstarted.switch(), getcurrent()) == ([], "ran", main)
        except BaseException:
            posix._exit(1)


run_tests()
last = Last()

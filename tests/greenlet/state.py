"""What each greenlet has to itself."""

import sys
from _contextvars import Context, ContextVar

from checks import raised, run_tests
from greenlet import getcurrent, greenlet

main = getcurrent()


def descend(depth):
    return descend(depth - 1) + 1 if depth else main.switch()


def test_frames():
    (worker := greenlet(descend)).switch(2)
    frame = worker.gr_frame
    assert [frame.f_locals["depth"], frame.f_back.f_back.f_locals["depth"]] == [0, 2]
    assert frame.f_back.f_back.f_back is None and main.gr_frame is None
    assert worker.switch(10) == 12
    assert worker.gr_frame is None and frame.f_code is descend.__code__


def test_handled_exception():
    def handle():
        seen = sys.exception()
        try:
            raise KeyError
        except KeyError:
            main.switch(seen)
            return sys.exception()

    try:
        raise OSError
    except OSError:
        assert (worker := greenlet(handle)).switch() is None
        assert type(sys.exception()) is OSError
    assert type(worker.switch()) is KeyError


def test_generator():
    numbers = (main.switch() for _ in range(2))
    (worker := greenlet(list)).switch(numbers)
    assert str(raised(ValueError, next, numbers)) == "generator already executing"
    worker.switch(1)
    assert worker.switch(2) == [1, 2]


def test_context():
    variable = ContextVar("variable", default="unset")
    variable.set("main")
    worker = greenlet(lambda: (variable.get(), variable.set("own"), main.switch(), variable.get()))
    worker.switch()
    assert (variable.get(), worker.gr_context[variable]) == ("main", "own")
    worker.gr_context = Context()
    assert worker.switch()[::3] == ("unset", "unset")
    sharer = greenlet(variable.get)
    sharer.gr_context = main.gr_context
    assert sharer.switch() == "main"
    (reader := greenlet(variable.get)).switch()
    assert reader.gr_context is None
    raised(TypeError, setattr, sharer, "gr_context", {})


def test_repr_in_progress():
    class Pausing:
        def __repr__(self):
            return main.switch("pausing")

    items = [Pausing()]
    (worker := greenlet(repr)).switch(items)
    assert repr(items) == "[pausing]"
    assert worker.switch("resumed") == "[resumed]"


def test_recursion():
    limit = sys.getrecursionlimit()
    (worker := greenlet(descend)).switch(limit - 10)
    sys.setrecursionlimit(limit + 500)
    assert worker.switch(0) == limit - 10
    (worker := greenlet(descend)).switch(limit + 400)
    raised(RecursionError, greenlet(descend).switch, limit + 600)
    sys.setrecursionlimit(limit)


def test_native_recursion():
    nested = []
    for _ in range(100_000):
        nested = [nested]
    raised(RecursionError, greenlet(nested.__eq__).switch, [nested])


def test_tracing_reaches_a_suspended_frame():
    def pause():
        main.switch()
        return "traced"

    def tracer(frame, event, argument):
        events.append((event, argument))
        return tracer

    events = []
    (worker := greenlet(pause)).switch()
    worker.gr_frame.f_trace = tracer
    sys.settrace(lambda *event: None)
    worker.switch()
    sys.settrace(None)
    assert events == [("line", None), ("return", "traced")], events


run_tests()

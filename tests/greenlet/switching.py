"""What a switch hands over, and where it leads."""

from checks import in_thread, raised, run_tests
from greenlet import GreenletExit, error, getcurrent, gettrace, greenlet, settrace

main = getcurrent()


def test_values():
    def echo(*arguments, **keywords):
        received = arguments, keywords
        while received != "end":
            received = main.switch(received)
        return "ended"

    worker = greenlet(echo)
    assert (bool(worker), worker.dead, worker.run, worker.parent) == (False, False, echo, main)
    assert worker.switch(1, a=2) == ((1,), {"a": 2})
    assert (bool(worker), worker.dead, hasattr(worker, "run")) == (True, False, False)
    assert worker.switch() == ()
    assert worker.switch(1) == 1
    assert worker.switch(1, 2) == (1, 2)
    assert worker.switch(a=1) == {"a": 1}
    assert worker.switch(1, a=2) == ((1,), {"a": 2})
    assert worker.switch("end") == "ended"
    assert (bool(worker), worker.dead) == (False, True)
    assert worker.switch("to its parent") == "to its parent"
    assert main.switch("to itself") == "to itself"


def test_switch_inside_a_native_call():
    sorter = greenlet(lambda: sorted([2, 3, 1], key=main.switch))
    answer = sorter.switch()
    while not sorter.dead:
        answer = sorter.switch(-answer)
    assert answer == [3, 2, 1]


def test_a_result_starts_the_parent():
    doubler = greenlet(lambda number: 2 * number)
    assert greenlet(lambda: 21, doubler).switch() == 42
    assert str(raised(AttributeError, greenlet(lambda: 1, greenlet()).switch)) == "run"


def test_throw():
    def catch():
        return repr(raised(KeyError, main.switch))

    for arguments in (KeyError("a"),), (KeyError, "a"), (KeyError, ("a",), None):
        (worker := greenlet(catch)).switch()
        assert worker.throw(*arguments) == "KeyError('a')"
    assert type(worker.throw()) is GreenletExit
    raised(OSError, worker.throw, OSError)
    unstarted = greenlet(lambda: 1 / 0)
    assert type(unstarted.throw()) is GreenletExit and unstarted.dead
    raised(ZeroDivisionError, greenlet(lambda: 1 / 0).switch)
    for arguments in (1,), (KeyError(), 1), (KeyError, None, 1):
        raised(TypeError, greenlet().throw, *arguments)


def test_parents():
    first = greenlet()
    second = greenlet(parent=first)
    assert str(raised(ValueError, setattr, first, "parent", second)) == "cyclic parent chain"
    raised(TypeError, setattr, first, "parent", None)
    raised(AttributeError, setattr, main, "parent", first)
    raised(AttributeError, delattr, first, "parent")
    assert main.parent is None


def test_a_lookup_of_run_that_starts_it():
    class Eager(greenlet):
        @property
        def run(self):
            del Eager.run
            self.run = lambda: f"resumed with {main.switch()}"
            self.switch()
            return print

    assert Eager().switch("this") == "resumed with this"


def test_abstract_class():
    class Abstract(greenlet):
        pass

    Abstract.__abstractmethods__ = frozenset({"run"})
    raised(TypeError, Abstract)


def test_threads():
    (own := greenlet(main.switch)).switch()
    assert "different thread\n" in str(in_thread(lambda: raised(error, own.switch)))
    theirs = in_thread(getcurrent)
    assert theirs is not main and theirs.dead
    assert "have exited" in str(raised(error, theirs.switch))
    raised(ValueError, setattr, own, "parent", theirs)
    unstarted = in_thread(lambda: greenlet(lambda: "moved"))
    unstarted.parent = main
    assert unstarted.switch() == "moved"


def test_settrace():
    events = []
    worker = greenlet(main.switch)
    assert settrace(lambda *event: events.append(event)) is None
    worker.switch()
    raised(KeyError, worker.throw, KeyError)
    settrace(lambda *event: 1 / 0)
    there, back = (main, worker), (worker, main)
    assert events == [("switch", there), ("switch", back), ("throw", there), ("throw", back)]
    raised(ZeroDivisionError, greenlet(print).switch)
    assert gettrace() is None


run_tests()

"""These tests are plain programs, which start far sooner than `unittest` under stress."""

import _thread
import sys


def raised(kind, function, *arguments):
    try:
        function(*arguments)
    except kind as error:
        return error
    raise AssertionError(f"{function} raised no {kind.__name__}")


def in_thread(function):
    """Returns its result, once the thread has ended."""
    results = []
    _thread.start_joinable_thread(lambda: results.append(function())).join()
    return results.pop()


def run_tests():
    for name, test in list(vars(sys.modules["__main__"]).items()):
        if name.startswith("test_"):
            test()

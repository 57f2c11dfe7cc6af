"""cProfile's labels for native functions, a timer with large readings, and a subclass."""
import cProfile
import itertools


class Stopwatch(cProfile.Profile):
    _start = _end = None


class Stack(list):
    pass


def work(push=Stack().append):
    push(dict.fromkeys("a"))
    return len(str.maketrans("a", "b"))


profiler = Stopwatch(itertools.count(2**60).__next__, 0.5)
profiler.runcall(work)
for entry in sorted(profiler.getstats(), key=lambda entry: str(entry.code)):
    print(getattr(entry.code, "co_name", entry.code), entry.callcount, entry.totaltime)

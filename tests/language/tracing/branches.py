"""Branches, calls of `super`, and the ends of generators, as tools hear of them."""

import sys

monitoring = sys.monitoring
events = monitoring.events
monitoring.use_tool_id(3, "test")


def watch(code, wanted, run, answer=None):
    heard = []
    for event in wanted:
        monitoring.register_callback(
            3, event, lambda code, *rest, event=event: heard.append((event, *rest)) or answer
        )
    monitoring.set_local_events(3, code, sum(wanted))
    run()
    monitoring.clear_tool_id(3)
    return heard


async def items():
    yield 1
    yield None


async def loops():
    async for item in items():
        for _ in range(2):
            if item is None:
                break


def run_loops():
    try:
        loops().send(None)
    except StopIteration:
        pass


branches = list(loops.__code__.co_branches())
declared = {(events.BRANCH_LEFT, source, left) for source, left, _ in branches}
declared |= {(events.BRANCH_RIGHT, source, right) for source, _, right in branches}
heard = watch(loops.__code__, [events.BRANCH_LEFT, events.BRANCH_RIGHT], run_loops)
print(len(branches), len(heard), set(heard) == declared)
print(len(watch(loops.__code__, [events.BRANCH], run_loops, monitoring.DISABLE)))


class Base:
    def method(self):
        return 1


class Derived(Base):
    def method(self):
        bound = super().method
        bound()
        try:
            super(1, self).method()  # noqa: UP008
        except TypeError:
            pass


wanted = [events.CALL, events.C_RETURN, events.C_RAISE]
for event, _, callee, first in watch(Derived.method.__code__, wanted, Derived().method):
    print(wanted.index(event), type(callee).__name__, callee.__name__, type(first).__name__)


def ending(result):
    yield
    return result


def consumer():
    for _ in ending(5):
        pass
    for _ in ending(None):
        pass


def tracer(frame, event, argument):
    if event == "exception":
        print(frame.f_code.co_name, repr(argument[1]))
    return tracer


sys.settrace(tracer)
consumer()
sys.settrace(None)

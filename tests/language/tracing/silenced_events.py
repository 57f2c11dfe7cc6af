"""Events that nobody listens to come back as soon as somebody does."""

import sys

events = []


def record(frame, event, argument):
    events.append(f"{event}:{frame.f_lineno - frame.f_code.co_firstlineno}")
    return record


def ignore(frame, event, argument):
    return None


def adopted_midway():
    for turn in range(40):
        if turn == 38:
            sys._getframe().f_trace = record
    return turn


def lines_resumed():
    sys._getframe().f_trace_lines = False
    for turn in range(40):
        if turn == 39:
            sys._getframe().f_trace_lines = True
    return turn


def profiled_midway():
    for turn in range(40):
        if turn == 39:
            sys.setprofile(record)
        abs(turn)
    sys.setprofile(None)


def helper():
    return 1


def busy(frame, event, argument):
    """The tracer's own hot code is not traced, unless it asks."""
    for _ in range(50):
        helper()
    if event == "call" and frame.f_code is lines_resumed.__code__:
        sys.call_tracing(helper, ())
    events.append(f"{event}:{frame.f_code.co_name}")


for tracer, function in [
    (ignore, adopted_midway),
    (record, lines_resumed),
    (ignore, profiled_midway),
    (busy, lines_resumed),
]:
    sys.settrace(tracer)
    function()
    sys.settrace(None)
    print(*events)
    events.clear()

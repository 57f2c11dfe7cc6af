import sys


def show(function, *arguments):
    events = []

    def tracer(frame, event, value):
        events.append(f"{event}:{frame.f_lineno - frame.f_code.co_firstlineno}")
        return tracer

    sys.settrace(tracer)
    try:
        function(*arguments)
    except KeyError:
        pass
    sys.settrace(None)
    print(*events)


def loops():
    for i in range(2): pass
    while i:
        i -= 1


def raises():
    try:
        {}[1]
    finally:
        pass


def numbers():
    yield 1
    yield 2


loops()
show(loops)
show(raises)

# A generator that was started untraced.
suspended = numbers()
next(suspended)
show(next, suspended)
show(suspended.throw, KeyError)


def report(frame, event, value):
    print(event, frame.f_lineno - frame.f_code.co_firstlineno, frame.f_locals.get("i"))
    return report


def attach():
    sys._getframe(1).f_trace = report
    sys.settrace(report)


def hot(turns):
    total = 0
    for i in range(turns):
        total += i + (attach() or 0 if i == turns - 2 else 0)
    sys.settrace(None)
    return total


print(hot(100), hot(4))


def profiled():
    len([])
    [].append(1)


sys.setprofile(lambda frame, event, value: print(event, getattr(value, "__name__", value)))
profiled()
sys.setprofile(None)


def starts_itself():
    sys._getframe().f_trace = report
    sys.settrace(report)
    i = 1
    sys.settrace(None)


starts_itself()
print(sys, type(sys)("bare"), suspended.gi_frame, (lambda g: g.gi_frame.f_generator is g)(numbers()))

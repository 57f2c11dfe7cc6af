import sys


def jump(function, start, end):
    first = function.__code__.co_firstlineno
    pending = [end]

    def tracer(frame, event, value):
        if event == "line" and frame.f_lineno == first + start and pending:
            frame.f_lineno = first + pending.pop()
        return tracer

    steps = []
    sys.settrace(tracer)
    try:
        function(steps)
    except ValueError as error:
        steps.append(str(error))
    sys.settrace(None)
    print(steps)


def sample(steps, i=None):
    steps.append(1)
    for i in "ab":
        steps.append(3)
    try:
        raise KeyError
    except KeyError:
        steps.append(7)
    steps.append(sys.exception())


jump(sample, 1, 8)
jump(sample, 3, 8)
jump(sample, 8, 1)
jump(sample, 7, 8)
jump(sample, 1, 3)
jump(sample, 1, 7)
try:
    sys._getframe().f_lineno = 1
except ValueError as error:
    print(type(error).__name__)

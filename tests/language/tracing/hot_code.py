# Code that has grown hot, before tracing or during it, reports what it did the first time.
import opcode
import sys

monitoring = sys.monitoring
events = monitoring.events
TOOL = 3
monitoring.use_tool_id(TOOL, "hot code")


class Box:
    def __init__(self, value):
        self.value = value

    @property
    def double(self):
        return 2 * self.value

    def __add__(self, other):
        return Box(self.value + other.value)

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        return kind is KeyError


def evens(limit):
    for number in range(limit):
        if number % 2 == 0:
            yield number


def relay(limit):
    try:
        yield from evens(limit)
    finally:
        limit = None


def loops():
    total = 0
    for number in evens(3):
        total += number if number else len("ab")
    while total > 2:
        total -= 1
    return total


def objects():
    with Box(1) + Box(2) as box:
        {}[box.double]
    return box.value


def errors():
    try:
        try:
            int("x")
        finally:
            pass
    except ValueError:
        waiting = relay(3)
        next(waiting)
    try:
        waiting.throw(OSError)
    except OSError:
        return None


SUBJECTS = (loops, objects, errors)
log = []


def note(code, line, event):
    log.append(f"{code.co_name}:{line - code.co_firstlineno}:{event}")


def tracer(frame, event, argument):
    note(frame.f_code, frame.f_lineno, event)
    return tracer


def with_function(install, subject):
    install(tracer)
    subject()
    install(None)


def distinct_logs(run, *arguments):
    seen = []
    for _ in range(30):
        log.clear()
        run(*arguments)
        if log not in seen:
            seen.append(log.copy())
    return seen


for subject in SUBJECTS:
    for install in (sys.settrace, sys.setprofile):
        for each in distinct_logs(with_function, install, subject):
            print(install.__name__, *each)
    for _ in range(3000):
        subject()
    print("then the same:", distinct_logs(with_function, sys.setprofile, subject) == [each])


# A place that has been switched off stays so, until the events are restarted.
def line_once(code, line):
    note(code, line, "line")
    return monitoring.DISABLE


def branch_once(code, source, destination):
    log.append("branch")
    return monitoring.DISABLE


def sign(number):
    if number < 0:
        return -1
    return 1


monitoring.register_callback(TOOL, events.LINE, line_once)
monitoring.register_callback(TOOL, events.BRANCH_LEFT, branch_once)
monitoring.register_callback(TOOL, events.BRANCH_RIGHT, branch_once)
monitoring.set_local_events(
    TOOL, sign.__code__, events.LINE | events.BRANCH_LEFT | events.BRANCH_RIGHT
)
log.clear()
for turn in range(300):
    sign(-1 if turn == 100 else 1)
    if turn == 200:
        log.append("restart")
        monitoring.restart_events()
print(*log)


# A loop that is under way hears of a new listener at once, even one for single instructions.
def spin():
    for turn in range(100):
        if turn == 50:
            monitoring.set_local_events(TOOL, spin.__code__, events.LINE)
        if turn == 98:
            monitoring.set_local_events(TOOL, spin.__code__, events.INSTRUCTION)


log.clear()
instructions = []
monitoring.register_callback(TOOL, events.INSTRUCTION, lambda code, at: instructions.append(at))
spin()
print(*log, [opcode.opname[spin.__code__.co_code[at]] for at in instructions[:2]])
monitoring.free_tool_id(TOOL)


# A debugger may write a variable, jump, or fail, in the middle of a hot loop.
def steered():
    total = 0
    for turn in range(100):
        step = 1
        total += step
        try:
            total += 1000
        except KeyError:
            total = -total
    return total


def debugger(frame, event, argument):
    place = (frame.f_lineno - frame.f_code.co_firstlineno, frame.f_locals.get("turn"))
    if event == "line" and place == (4, 40):
        frame.f_locals["step"] = 100
    elif event == "line" and place == (4, 60):
        frame.f_lineno += 1
    elif event == "line" and place == (6, 80):
        raise KeyError
    return debugger


for _ in range(2):
    sys.settrace(debugger)
    print(steered(), sys.gettrace())

import sys

monitoring = sys.monitoring
events = monitoring.events
TOOL = 3


def sample(items):
    for item in items:
        if item:
            len(items)
    try:
        raise KeyError
    except KeyError:
        return "done"


def watch(name):
    def callback(code, *values):
        if code is sample.__code__:
            seen.append(name if name != "LINE" else values[0] - code.co_firstlineno)
            return answer

    monitoring.register_callback(TOOL, getattr(events, name), callback)


monitoring.use_tool_id(TOOL, "test")
for name in "PY_START PY_RETURN LINE CALL C_RETURN RAISE EXCEPTION_HANDLED BRANCH_RIGHT".split():
    watch(name)

seen, answer = [], None
monitoring.set_events(TOOL, events.PY_START | events.PY_RETURN | events.CALL | events.RAISE)
sample([0, 1])
monitoring.set_events(TOOL, events.EXCEPTION_HANDLED | events.BRANCH_RIGHT)
sample([1])
monitoring.set_events(TOOL, 0)
print(seen)

seen, answer = [], monitoring.DISABLE
monitoring.set_local_events(TOOL, sample.__code__, events.LINE)
for _ in range(3):
    sample([])
print(seen)
monitoring.restart_events()
sample([])
monitoring.free_tool_id(TOOL)
sample([])
print(seen, monitoring.get_tool(TOOL), monitoring.get_local_events(TOOL, sample.__code__))
try:
    monitoring.set_events(TOOL, events.LINE)
except ValueError as error:
    print(error)

# The end of a native call is heard though no callback is there for its start.
seen, answer = [], None
monitoring.use_tool_id(TOOL, "ends")
watch("C_RETURN")
monitoring.set_local_events(TOOL, sample.__code__, events.CALL)
sample([1, 1])
monitoring.free_tool_id(TOOL)
print(seen)

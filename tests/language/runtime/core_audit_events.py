"""The events of the object model and the runtime."""
import _thread
import gc
import io
import marshal
import signal
import sys
import types


def generate(first=1, *, second=2):
    yield


class Before:
    pass


class After:
    pass


class Failing:
    def __del__(self):
        raise ValueError


def describe(value):
    is_plain = value is None or (type(value) in (str, int) and len(repr(value)) < 11)
    return repr(value) if is_plain or str(value).startswith("__") else type(value).__name__


def hook(event, arguments):
    if events is not None:
        events.append(f"{event}({', '.join(map(describe, arguments))})")


def refuse_ids(event, arguments):
    if event == "builtins.id" and is_refusing:
        raise PermissionError(event)


try:
    raise ValueError
except ValueError as error:
    traceback = error.__traceback__
events, is_refusing = None, False
instance, generator, frame, code = Before(), generate(), sys._getframe(), generate.__code__
sys.stdin = io.StringIO("typed\n")
sys.breakpointhook = lambda: None
sys.unraisablehook = lambda report: None
sys.addaudithook(hook)
sys.audit = None  # the runtime does not go through this name

for statement in [
    "id(instance); input(''); breakpoint(); Failing()",
    "code.replace(co_filename='f'); types.FunctionType(code, {})",
    "generate.__code__ = generate.__code__",
    "generate.__defaults__ = generate.__defaults__; generate.__kwdefaults__ = None",
    "generator.gi_code; generator.gi_frame; traceback.tb_frame; frame.f_code; frame.f_back",
    "instance.__class__ = After; After.__name__ = 'N'; After.__bases__ = (object,); After.x = 1",
    "gc.get_objects(0); gc.get_referrers(instance); gc.get_referents(instance)",
    "marshal.loads(marshal.dumps(1)); marshal.load(io.BytesIO(b'N'))",
    "sys._getframe(); sys._getframemodulename(); sys._current_frames(); sys._current_exceptions()",
    "sys._settraceallthreads(None); sys.set_asyncgen_hooks(None, None)",
    "sys.monitoring.register_callback(1, 1, None)",
    "_thread.start_joinable_thread(int).join(); signal.pthread_kill(_thread.get_ident(), 0)",
]:
    compiled = compile(statement, "statement", "exec")
    events = []
    exec(compiled)
    heard, events = events[1:], None
    print(*heard, sep="\n", end="\n\n")

sys.addaudithook(refuse_ids)
is_refusing = True
try:
    id(instance)
except PermissionError as error:
    is_refusing = False
    print("refused", error)

traced = []
sys.settrace(lambda *event: traced.append(event[1]))
marshal.dumps(1)
sys.settrace(None)
print("a tracer hears of hooks:", bool(traced))
print("a list holds a hook:", any(type(each) is list for each in gc.get_referrers(refuse_ids)))

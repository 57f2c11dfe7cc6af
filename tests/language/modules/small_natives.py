import _asyncio
import _stat
import _thread
import _types
import _uuid
import dis
import gc
import io
import os
import pickle
import sys

print(*map(_stat.filemode, [0o100644, 0o41777, 0o126754, 0o20000, 0o7000]))
print(_stat.S_ISLNK(0o120777), _stat.S_ISDOOR(0), oct(_stat.S_IMODE(0o104755)), _stat.ST_MTIME)
for mode in -1, 2**32, "0":
    try:
        _stat.S_IFMT(mode)
    except (OverflowError, TypeError) as error:
        print(type(error).__name__)

for name in sorted(vars(_types)):
    if name[0].isupper() and name != "CapsuleType":
        print(name, getattr(_types, name).__name__)

first, second = (_uuid.generate_time_safe()[0] for _ in range(2))
print(len(first), first[6] >> 4, first != second)

lock = _thread.allocate_lock()
print(lock.acquire_lock(), lock.locked_lock(), lock.release_lock(), lock.locked())

before = sys.getunicodeinternedsize()
kept = sys.intern("".join(["a new ", "name"]))
print(sys.getunicodeinternedsize() - before)

file = io.BytesIO()
pickler = pickle.Pickler(file)
print(hasattr(pickler, "dispatch_table"))
pickler.dispatch_table = {range: lambda value: (str, ("replaced",))}
pickler.dump(range(3))
print(pickle.loads(file.getvalue()))

data = bytearray(b"abc")
buffer = pickle.PickleBuffer(data)
with memoryview(buffer) as outer, memoryview(outer) as inner:
    print(bytes(inner))
buffer.release()
data += b"d"


def function():
    pass


print(function in gc.get_referrers(function.__code__))
print(any(each is function.__code__ for each in gc.get_referents(function)))
print(dis.Bytecode(function, adaptive=True).dis().count("RETURN_VALUE"))

loop, task = object(), object()
_asyncio._set_running_loop(loop)
_asyncio._enter_task(loop, task)
if (child := os.fork()) == 0:
    os._exit(7 if _asyncio.current_task(loop) is None else 1)
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), _asyncio.current_task(loop) is task)
_asyncio._leave_task(loop, task)
_asyncio._set_running_loop(None)

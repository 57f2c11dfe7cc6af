import _multiprocessing
import _posixshmem
import mmap
import posix

name = f"/krait-test-{posix.urandom(8).hex()}"
descriptor = _posixshmem.shm_open(name, posix.O_CREAT | posix.O_EXCL | posix.O_RDWR, 0o600)
_posixshmem.shm_unlink(name)
posix.ftruncate(descriptor, 12)
with mmap.mmap(descriptor, 0) as memory:
    memory.write(b"one\ntwo\n")
    memory[-2:] = b"!?"
    memory.resize(14)
    print(posix.read(descriptor, 20), memory.seek(0), memory.readline(), memory.find(b"o"))
    print(memory[0], memory[6::-2], next(iter(memory)), memory)
    with memoryview(memory):
        try:
            memory.close()
        except BufferError as error:
            print(error)


class Closing:
    def __index__(self):
        memory.close()
        return 0


memory = mmap.mmap(-1, 4)
try:
    memory[Closing()] = 1
except ValueError as error:
    print(error)

lock = _multiprocessing.SemLock(1, 1, 1, name, True)
with lock:
    print(lock.acquire(False), lock.acquire(timeout=0.001), lock._is_mine(), lock._get_value())
try:
    lock.release()
except ValueError as error:
    print(error)

"""A mapped file that shrinks never yields zeros, and never drops a write."""

import signal

from support import LauncherTest

MAPPED = """
import ctypes, faulthandler, hashlib, mmap, os, signal
PAGE = mmap.PAGESIZE
file = open("data", "w+b", buffering=0)
file.write(b"x" * 4 * PAGE)
memory = mmap.mmap(file.fileno(), 0)
view = memoryview(memory)

def fails(action):
    try:
        action()
    except OSError as error:
        return "the file has shrunk" in str(error)
    return False
"""

ACCESSES = """
def from_place(method, *arguments):
    memory.seek(place)
    return method(*arguments)

accesses = [
    "memory[place]", "memory[:place + 1]", "memory[place::-7]", "list(memory)", "bytes(memory)",
    "memory.__setitem__(place, 1)", "memory.__setitem__(slice(place, None, -place), b'ab')",
    "from_place(memory.read)", "from_place(memory.readline)", "from_place(memory.read_byte)",
    "from_place(memory.write, b'a')", "from_place(memory.write_byte, 1)",
    "memory.move(0, place, 1)", "memory.move(place, 0, 1)",
    "memory.find(bytes(1), 0)", "memory.rfind(b'y', 0)",
    "view[place]", "view.tolist()", "view[::-1].tobytes()", "view.hex()", "view == bytes(4 * PAGE)",
    "view.__setitem__(place, 1)", "view.__setitem__(slice(place, place + 1), b'a')",
    "memoryview(bytearray(1)).__setitem__(slice(1), view[place:place + 1])",
    "hashlib.md5(memory)", "hashlib.md5(view[:place + 1])", "bytearray(1) == memory",
]
for size, place in (0, PAGE), (PAGE, PAGE), (10, 10), (10, 3 * PAGE), (4 * PAGE - 1, 4 * PAGE - 1):
    file.truncate(size)
    for access in accesses:
        assert fails(lambda: eval(access)), (size, access)
    assert memory[:size] == view[:size] == b"x" * size
    assert hashlib.md5(view[:size]).digest() == hashlib.md5(b"x" * size).digest()

    os.pwrite(file.fileno(), b"x" * 4 * PAGE, 0)
    view[place] = ord("y")
    assert memory[place] == os.pread(file.fileno(), 1, place)[0] == ord("y")
    memory[place] = ord("x")
print("done")
"""

WITHHELD = """
memory.madvise(mmap.MADV_DONTFORK, PAGE, PAGE)
if os.fork() == 0:
    others = [mmap.mmap(-1, PAGE) for _ in range(50)]
    print(memory[PAGE - 1], fails(lambda: memory[PAGE]), fails(view.tobytes), view[-1], flush=True)
    os._exit(0)
print(os.wait()[1], memory[PAGE])
"""

LONG_LOAN = """
borrowed = ctypes.c_char.from_buffer(memory, PAGE)
file.truncate(0)
print(borrowed.value)
"""


class Mappings(LauncherTest):
    def test_each_access_raises_until_the_file_grows_back(self):
        self.assert_prints(self.krait("-c", MAPPED + ACCESSES), "done\n")

    def test_with_faulthandler_in_any_order(self):
        attempt = "file.truncate(0); print(fails(lambda: view[0]))"
        for options, change in [
            (["-X", "faulthandler"], ""),
            (["-X", "faulthandler"], "memory[0]; faulthandler.disable()"),
            ([], "memory[0]; faulthandler.enable()"),
        ]:
            self.assert_prints(self.krait(*options, "-c", f"{MAPPED}{change}\n{attempt}"), "True\n")

    def test_pages_that_a_child_does_not_get(self):
        self.assert_prints(self.krait("-c", MAPPED + WITHHELD), "120 True True 120\n0 120\n")

    def test_a_borrower_that_cannot_be_told(self):
        for options in [], ["-X", "faulthandler"]:
            result = self.krait(*options, "-c", MAPPED + LONG_LOAN)
            self.assert_fails(result, -signal.SIGBUS)
            self.assertEqual(result.stderr.count("The file has shrunk"), 1)
            self.assertEqual(result.stderr.count("Fatal Python error: Bus error"), len(options) / 2)

    def test_a_signal_that_was_sent(self):
        program = MAPPED + "memory[0]; os.kill(os.getpid(), signal.SIGBUS)"
        result = self.krait("-c", program)
        self.assertEqual((result.returncode, result.stderr), (-signal.SIGBUS, ""))

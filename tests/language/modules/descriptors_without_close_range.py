"""Old kernels lack `close_range`, and containers forbid it."""

import ctypes
import errno
import os
import struct
import subprocess

CLOSE_RANGE = 436
SET_NO_NEW_PRIVILEGES, SET_SECCOMP, FILTER_MODE = 38, 22, 2
LOAD, JUMP_IF_EQUAL, RETURN = 0x20, 0x15, 0x06
FAIL, ALLOW = 0x0005_0000, 0x7FFF_0000


def refuse(system_call, error):
    steps = [
        (LOAD, 0, 0, 0),
        (JUMP_IF_EQUAL, 0, 1, system_call),
        (RETURN, 0, 0, FAIL | error),
        (RETURN, 0, 0, ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    prctl = ctypes.CDLL(None).prctl
    assert prctl(SET_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, [1, 0, 0, 0])) == 0
    assert prctl(SET_SECCOMP, ctypes.c_ulong(FILTER_MODE), program) == 0


def still_open():
    return [number for number in range(100, 105) if os.path.exists(number)]


for error in errno.ENOSYS, errno.EPERM:
    refuse(CLOSE_RANGE, error)
    for number in range(100, 105):
        os.dup2(1, number)
    listing = subprocess.check_output(["ls", "/proc/self/fd"], pass_fds=[102])
    print([number for number in map(int, listing.split()) if number >= 100])
    os.closerange(101, 104)
    print(still_open())

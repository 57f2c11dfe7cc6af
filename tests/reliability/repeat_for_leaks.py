"""Runs on Krait. Repeats each language test in a process, and fails if every turn keeps memory.

Usage: repeat_for_leaks.py PATH...

A sanitizer cannot see such a leak, since the collector's lists still reach the object.
"""

import gc
import os
import runpy
import sys
from itertools import pairwise
from pathlib import Path

WARM_UP = 3  # for imports and caches
TURNS = 3


def blocks_after_run(program):
    runpy.run_path(str(program), run_name="__main__")
    sys.stdout.flush()
    while gc.collect():
        pass
    return sys.getallocatedblocks()


def least_growth(program):
    sys.path.insert(0, str(program.parent))
    counts = [0] * (WARM_UP + TURNS)
    for turn in range(len(counts)):
        counts[turn] = blocks_after_run(program)
    return min(after - before for before, after in pairwise(counts[WARM_UP - 1 :]))


def check(program):
    """Each test has a process of its own, since it may change the interpreter's state."""
    if os.fork() == 0:
        report = os.dup(1)
        quiet = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(quiet, stream)
        try:
            growth = least_growth(program)
            problem = f"keeps {growth} blocks a turn" if growth > 0 else None
        except BaseException as error:
            problem = f"cannot be repeated: {error!r}"
        if problem:
            os.write(report, f"{program} {problem}\n".encode())
        os._exit(problem is not None)
    return os.wait()[1] == 0


programs = [
    output.with_suffix(".py")
    for path in map(Path, sys.argv[1:])
    for output in (sorted(path.rglob("*.out")) if path.is_dir() else [path])
]
passed = sum(map(check, programs))
print(f"{passed} of {len(programs)} keep nothing")
sys.exit(not programs or passed != len(programs))

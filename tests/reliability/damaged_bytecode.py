"""Runs on Krait. Damages the code of sample functions and calls them. None may crash the process.

Usage: damaged_bytecode.py FIRST_SEED COUNT
"""

import dis
import mmap
import os
import random
import signal
import sys
import types
import warnings
from contextlib import suppress

from sample_functions import SAMPLES

ENDLESS_SECONDS = 0.25  # damage can make a loop that nothing interrupts
OPCODES = [number for number in dis.opmap.values() if number <= dis.opmap["RESUME"]]
CONSTANTS = [None, 7, 10**30, "name", (), ("a", "a"), (1, 2, 3), [], {}, types.CellType(), len]
SEED, ACCEPTED = 0, 1


def split_instructions(code):
    starts = [instruction.offset for instruction in dis.get_instructions(code)]
    ends = [*starts[1:], None]
    return [code.co_code[start:end] for start, end in zip(starts, ends, strict=True)]


def damage_instructions(code, dice):
    """Most damage keeps the length, or the jumps alone would give it away."""
    units = split_instructions(code)
    here, there = dice.randrange(len(units)), dice.randrange(len(units))
    old = units[here]
    opcode = dice.choice(OPCODES)
    caches = bytes(2 * dis._inline_cache_entries.get(dis.opname[opcode], 0))
    new = dice.choice(
        [
            b"",
            units[there],
            bytes([opcode, dice.randrange(4)]) + caches,
            bytes([old[0], (old[1] + dice.choice([-2, -1, 1, 2, 16])) % 256]) + old[2:],
        ]
    )
    if dice.random() < 0.2:
        units[here - 1], units[here] = old, units[here - 1]
    else:
        units[here] = new + bytes([dis.opmap["NOP"], 0]) * ((len(old) - len(new)) // 2)
    return code.replace(co_code=b"".join(units))


def damage(code, dice):
    constants, table = list(code.co_consts), bytearray(code.co_exceptiontable)
    choice = dice.random()
    if choice < 0.3 and constants:
        index = dice.randrange(len(constants))
        if isinstance(constants[index], types.CodeType):
            constants[index] = damage(constants[index], dice)
        else:
            constants[index] = dice.choice(CONSTANTS)
        return code.replace(co_consts=tuple(constants))
    if choice < 0.4 and table:
        table[dice.randrange(len(table))] ^= 1 << dice.randrange(7)
        return code.replace(co_exceptiontable=bytes(table))
    if choice < 0.43:
        return code.replace(co_flags=code.co_flags ^ 1 << dice.randrange(10))
    if choice < 0.45:
        return code.replace(co_stacksize=code.co_stacksize - 1)
    return damage_instructions(code, dice)


def exercise(function, dice):
    result = function([1, 2, 3, 4])
    if isinstance(result, types.AsyncGeneratorType):
        result = result.asend(None)
    if hasattr(result, "send"):
        for _ in range(dice.randrange(12)):
            result.send(None)
        result.throw(KeyError)
    repr(result)


def trace(frame, event, argument):
    dict(frame.f_locals)
    return trace


def try_seed(seed):
    """Returns whether the verifier let the code run."""
    dice = random.Random(seed)
    sample = dice.choice(SAMPLES)
    code = sample.__code__
    for _ in range(dice.choice([1, 1, 2])):
        with suppress(ValueError, LookupError):
            code = damage(code, dice)
    function = types.FunctionType(code, dict(sample.__globals__))
    for turn in range(4):
        sys.settrace(trace if turn == 3 else None)
        try:
            exercise(function, dice)
        except BaseException as error:
            if isinstance(error, SystemError) and "bad bytecode in" in str(error):
                return False
        finally:
            sys.settrace(None)
    return True


def work(progress, end):
    while progress[SEED] < end:
        signal.setitimer(signal.ITIMER_VIRTUAL, ENDLESS_SECONDS)
        progress[ACCEPTED] += try_seed(progress[SEED])
        progress[SEED] += 1
    os._exit(0)


def main(first, count):
    warnings.simplefilter("ignore")
    sys.unraisablehook = sys.displayhook = lambda _: None
    progress = memoryview(mmap.mmap(-1, 16)).cast("q")
    progress[SEED] = first
    crashes = 0
    while progress[SEED] < first + count:
        if os.fork() == 0:
            work(progress, first + count)
        status = os.waitstatus_to_exitcode(os.wait()[1])
        if status not in (0, -signal.SIGVTALRM):
            print(f"Seed {progress[SEED]} ended the process with status {status}", flush=True)
            crashes += 1
        progress[SEED] += 1
    print(f"{progress[ACCEPTED]} of {count} damaged functions ran, and {crashes} crashed")
    return crashes != 0 or progress[ACCEPTED] == 0


sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))

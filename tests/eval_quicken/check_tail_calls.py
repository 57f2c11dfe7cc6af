"""A handler that called the next one, and did not jump to it, would overflow the stack in a loop.

Such a handler has a `ret`. Usage: check_tail_calls.py OBJDUMP PLUGIN
"""

import re
import subprocess
import sys

HANDLER = re.compile(r"quicken::(handle<|interpose<|adapt\(|.*::generic\()")

objdump, plugin = sys.argv[1:]
listing = subprocess.check_output([objdump, "--disassemble", "--demangle", plugin], text=True)
functions = [block.partition("\n") for block in listing.split("\n\n")]
handlers = [(name, body) for name, _, body in functions if HANDLER.search(name)]
returning = [name for name, body in handlers if re.search(r"\tret\b", body)]

if len(handlers) < 500:
    sys.exit(f"found only {len(handlers)} handlers")
if returning:
    sys.exit("these handlers make no tail call:\n" + "\n".join(returning))

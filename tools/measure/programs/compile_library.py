"""Prints the seconds that it takes to compile every file in a folder."""

import sys
import time
import warnings
from pathlib import Path

warnings.simplefilter("ignore")
sources = [(str(path), path.read_bytes()) for path in sorted(Path(sys.argv[1]).rglob("*.py"))]
start = time.perf_counter()
for name, source in sources:
    compile(source, name, "exec", dont_inherit=True)
print(time.perf_counter() - start)

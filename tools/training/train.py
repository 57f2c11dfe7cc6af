"""The work that guides the compiler. It runs on Krait, and shares nothing with the benchmarks.

Each job stands for a kind of program, and takes about as long as the others.
"""

import subprocess
import sys

sys.dont_write_bytecode = True

import control  # noqa: E402
import records  # noqa: E402
import texts  # noqa: E402

IMPORTS = (
    "import argparse, asyncio, dataclasses, email.message, http.client, logging, pathlib, pdb, "
    "tarfile, typing, unittest, xml.dom.minidom, zipfile"
)

for program in ["pass"] * 4 + [IMPORTS] * 5:
    subprocess.run([sys.executable, "-E", "-c", program], check=True)
for module in (texts, records, control):
    for job in module.JOBS:
        job()

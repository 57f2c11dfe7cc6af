"""Builds one module twice: with Krait's C++ wrapper, and with CPython's C API."""

import subprocess
from pathlib import Path

from interpreters import ROOT, Command

SOURCES = Path(__file__).resolve().parent / "adders"
ASK_FOR_SETTINGS = (
    "import sysconfig\nprint(sysconfig.get_path('include'))\n"
    "print(sysconfig.get_config_var('EXT_SUFFIX'))"
)


def build_adders(cpython: Command, store: Path) -> Path:
    """Returns the folder in which each interpreter finds its own `adder`."""
    folder = store / "adders"
    folder.mkdir(exist_ok=True)
    headers, suffix = subprocess.check_output([*cpython, "-c", ASK_FOR_SETTINGS], text=True).split()
    flags = ["-O2", "-DNDEBUG", "-shared", "-fPIC", "-fvisibility=hidden", "-fno-strict-aliasing"]
    for compiler, source, target in [
        (["gcc", f"-I{headers}"], "for_cpython.c", f"adder{suffix}"),
        (
            ["g++", "-std=c++20", f"-I{ROOT}/sdk/include"],
            "for_krait.cpp",
            "adder.krait-314-x86_64-linux-gnu.so",
        ),
    ]:
        subprocess.run([*compiler, *flags, SOURCES / source, "-o", folder / target], check=True)
    return folder

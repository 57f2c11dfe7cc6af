"""Runs one fuzzer. Its corpus, and any input that fails, are kept in BUILD/fuzz/TARGET."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

SEEDS = Path(__file__).with_name("seeds.py")
# An allocation that is too large is to fail, and so to raise MemoryError.
SANITIZER = "allocator_may_return_null=1:max_allocation_size_mb=256:detect_leaks=0"
FLAGS = ["-max_len=2000", "-malloc_limit_mb=99999999", "-detect_leaks=0", "-timeout=60"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a sanitized build, made with Clang")
    parser.add_argument("target", help="a function of targets.py, without `fuzz_`")
    parser.add_argument("flags", nargs="*", help="for libFuzzer, after --")
    options = parser.parse_args()
    folder = options.build / "fuzz" / options.target
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    if not any(corpus.iterdir()):
        subprocess.run(
            [options.build / "bin/krait", "-I", SEEDS, options.target, corpus], check=True
        )
    fuzzer = options.build / "tests/krait_fuzzer"
    command = [str(fuzzer), *FLAGS, f"-artifact_prefix={folder}/", *options.flags, str(corpus)]
    variables = {"KRAIT_FUZZ_TARGET": options.target, "ASAN_OPTIONS": SANITIZER}
    return subprocess.run(command, env=os.environ | variables).returncode


if __name__ == "__main__":
    sys.exit(main())

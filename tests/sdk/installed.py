"""Installs the build, moves it, and builds the examples and the fixtures against it."""

import os
import shutil
import subprocess
from pathlib import Path

from support import BUILD, LauncherTest

HERE = Path(__file__).parent
WORK = BUILD / "tests/sdk/work"
PREFIX = WORK / "moved krait"
EXAMPLES = WORK / "examples"
FIXTURES = WORK / "fixtures"
SUFFIX = ".krait-314-x86_64-linux-gnu.so"


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, f"{command} failed:\n{result.stdout}{result.stderr}"
    return result.stdout


class InstalledTest(LauncherTest):
    def setUp(self):
        super().setUp()
        self.executable = PREFIX / "bin/krait"

    def python(self, source, *options):
        """With the fixtures on `sys.path`."""
        return self.krait(*options, "-c", source, PYTHONPATH=str(FIXTURES))


def build_project(source, folder, more_flags=""):
    flags = f"-Wall -Wextra -Wno-missing-field-initializers -Werror {more_flags}"
    settings = [f"-DCMAKE_PREFIX_PATH={PREFIX}", f"-DCMAKE_C_FLAGS={flags}"]
    run("cmake", "-G", "Ninja", "-S", source, "-B", folder, *settings, f"-DCMAKE_CXX_FLAGS={flags}")
    run("cmake", "--build", folder, "--parallel", str(os.cpu_count()))


if __name__ == "__main__":
    shutil.rmtree(WORK, ignore_errors=True)
    run("cmake", "--install", BUILD, "--prefix", WORK / "krait")
    (WORK / "krait").rename(PREFIX)
    build_project(PREFIX / "share/krait/examples", EXAMPLES)
    build_project(HERE / "fixtures", FIXTURES)

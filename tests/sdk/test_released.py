"""The released examples on today's Krait: built with the release's headers, and with today's."""

import shutil
import subprocess
import sys
import unittest

from installed import HERE, PREFIX, WORK, build_project, run

RELEASE = "3bfb82f"
REPOSITORY = HERE.parents[1]
FOLDER = WORK / "released"
SDK = FOLDER / "sdk"
GENERATED = {"ast_header.py": "abi/ast.h", "ast_layouts.py": "compiler/ast_layouts.h"}


def setUpModule():
    git = ["git", "-C", REPOSITORY]
    if not shutil.which("git") or subprocess.run([*git, "cat-file", "-e", RELEASE]).returncode:
        raise unittest.SkipTest(f"the released SDK comes from git, which has no commit {RELEASE}")
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    run(*git, "archive", "-o", FOLDER / "sdk.tar", RELEASE, "sdk", "tools/generate")
    run("tar", "-xf", "sdk.tar", cwd=FOLDER)
    for script, header in GENERATED.items():
        generator = FOLDER / "tools/generate" / script
        run(sys.executable, "-B", generator, SDK / "ast.schema", SDK / "include/krait" / header)


class ReleasedExamples(unittest.TestCase):
    def build_and_run(self, name, flags=""):
        """Returns the headers that the compilers read."""
        build_project(SDK / "examples", FOLDER / name, flags)
        results = run("ctest", "--output-on-failure", "--test-dir", FOLDER / name)
        self.assertIn("0 tests failed out of 5", results)
        return run("ninja", "-C", FOLDER / name, "-t", "deps")

    def test_built_against_the_release(self):
        headers = self.build_and_run("binary", f'-I"{SDK}/include"')
        self.assertIn(f"{SDK}/include/krait/abi/objects.def", headers)
        self.assertNotIn(f"{PREFIX}/include", headers)

    def test_built_today(self):
        self.assertIn(f"{PREFIX}/include/krait/abi/objects.def", self.build_and_run("source"))

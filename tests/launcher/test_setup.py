"""What tools/setup.sh and the downloads tell the user. Nothing is installed or fetched."""

import os
import pty
import shutil
import subprocess
from pathlib import Path

from support import LauncherTest

ROOT = Path(__file__).parents[2]
BASH = shutil.which("bash")
STEPS = "printf '%s\\n' '-- Looking' 'Skipping one' '[1/2] First' 'detail' '[2/2] Second'"


class SetUp(LauncherTest):
    def shell(self, command, **options):
        script = f'set -euo pipefail; root=.; source "$0"; {command}'
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.run([BASH, "-c", script, ROOT / "tools/setup.sh"], text=True, **options)

    def test_progress_on_a_terminal(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        result = self.shell(f"with_progress {STEPS}", stderr=terminal)
        self.assertEqual((result.returncode, result.stdout), (0, ""))
        shown = b""
        while not shown.endswith(b"\n"):
            shown += os.read(screen, 1000)
        lines = ["Looking", "[1/2] First", "[2/2] Second", ""]
        self.assertEqual(
            shown.decode(), "".join(f"\r{x}\x1b[K" for x in lines) + "Skipping one\r\n"
        )

    def test_elsewhere_only_omissions_and_failures(self):
        result = self.shell(f"with_progress {STEPS}")
        self.assertEqual(
            (result.returncode, result.stdout, result.stderr), (0, "", "Skipping one\n")
        )
        self.assert_fails(self.shell("with_progress sh -c 'echo cause; exit 1'"), 1, "cause")

    def test_missing_tools_are_named(self):
        bare = {"PATH": self.folder}
        self.assert_fails(self.shell("install_packages a b", env=bare), 1, "not Debian", "a b")
        self.assert_fails(self.shell("fetch_packages a b", env=bare), 1, "cannot be installed: a b")
        self.assert_fails(self.shell("install_linters", env=bare, cwd=self.folder), 1, "micromamba")

    def test_a_failed_download_says_what_else_would_do(self):
        script = self.folder / "fetch.cmake"
        script.write_text(
            f'include("{ROOT}/cmake/Download.cmake")\n'
            f'krait_download("file://{self.folder}/source" "{self.folder}/copy" 00 "improvise")'
        )
        command = ["cmake", "-P", script]
        result = subprocess.run(command, capture_output=True, text=True)
        self.assert_fails(result, 1, "Could not fetch", "improvise")
        (self.folder / "source").touch()
        self.assert_fails(subprocess.run(command, capture_output=True, text=True), 1, "checksum")

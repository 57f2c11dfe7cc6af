import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD_DIR"]).resolve()
FIXTURES = BUILD / "tests/fixtures"
BACKENDS = ("switch", "quicken", "jit")


class LauncherTest(unittest.TestCase):
    """Runs the launcher in an empty folder, with no KRAIT_* variable inherited."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.executable = BUILD / "bin/krait"

    def use_copy(self):
        """Switches to a copy of the build that the test may damage. Returns its plugin folder."""
        prefix = self.folder / "a copy"
        for part in ("bin", "lib"):
            shutil.copytree(BUILD / part, prefix / part, ignore=shutil.ignore_patterns("*.pyc"))
        self.executable = prefix / "bin/krait"
        plugins = prefix / "lib/krait/plugins"
        plugins.mkdir(parents=True, exist_ok=True)
        return plugins

    def krait(self, *arguments, stdin="", **variables):
        inherited = {key: value for key, value in os.environ.items() if "KRAIT_" not in key}
        return subprocess.run(
            [self.executable, *arguments],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=self.folder,
            env=inherited | variables,
        )

    def assert_prints(self, result, output):
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, output, ""))

    def assert_fails(self, result, status, *phrases):
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        for phrase in phrases:
            self.assertIn(str(phrase), result.stderr)


class InspectorTest(LauncherTest):
    def setUp(self):
        super().setUp()
        self.executable = BUILD / "bin/krait-inspect"
        self.program = self.folder / "program.py"

    def inspect(self, view, source, *options, **variables):
        self.program.write_bytes(source if isinstance(source, bytes) else source.encode())
        return self.krait(view, *options, "program.py", **variables)

    def json(self, view, source, *options, status=0, **variables):
        result = self.inspect(view, source, "--json", *options, **variables)
        self.assertEqual(result.returncode, status, result.stderr)
        return json.loads(result.stdout)

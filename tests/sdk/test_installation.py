"""The installed tree, which has been moved since it was installed."""

import os
import shlex
import shutil

from installed import EXAMPLES, HERE, PREFIX, SUFFIX, InstalledTest, run
from support import BUILD

SOURCES = PREFIX / "share/krait/examples"


class Installation(InstalledTest):
    def test_it_stands_alone(self):
        program = (
            "import json, krait, sys\n"
            "print(all(plugin['file'].startswith(sys.prefix) for plugin in krait.plugins()))\n"
            "print(json.__file__)"
        )
        self.assert_prints(
            self.python(program), f"True\n{PREFIX}/lib/python3.14/json/__init__.py\n"
        )
        self.assertTrue(list((PREFIX / "lib/python3.14").glob("LICENSE*")))
        for file in [*(PREFIX / "lib/cmake/Krait").iterdir(), PREFIX / "lib/pkgconfig/krait.pc"]:
            self.assertNotIn(str(HERE.parents[1]), file.read_text())

    def test_the_drop_in_commands(self):
        for name in ("python", "python3", "python3.14"):
            self.executable = PREFIX / "bin" / name
            result = self.python("import sys; print(sys.implementation.name, sys.prefix)")
            self.assert_prints(result, f"cpython {PREFIX}\n")

    def test_the_inspector(self):
        (self.folder / "a.py").write_text("print(6 * 7)")
        self.assertIn("│ 42", run(PREFIX / "bin/krait-inspect", "step", self.folder / "a.py"))

    def test_the_examples(self):
        self.assertIn("0 tests failed out of 6", run("ctest", "--test-dir", EXAMPLES))

    def test_pkg_config(self):
        variables = os.environ | {"PKG_CONFIG_PATH": str(PREFIX / "lib/pkgconfig")}
        flags = shlex.split(run("pkg-config", "--cflags", "krait", env=variables))
        suffix = run("pkg-config", "--variable=module_suffix", "krait", env=variables).strip()
        target = self.folder / f"digits{suffix}"
        run("cc", *flags, "-shared", "-fPIC", SOURCES / "c_module/digits.c", "-o", target)
        self.assert_prints(self.krait("-c", "import digits; print(digits.split(12))"), "[2, 1]\n")

    def test_a_module_in_a_package(self):
        (self.folder / "shapes").mkdir()
        shutil.copy(EXAMPLES / f"cpp_module/plane{SUFFIX}", self.folder / "shapes")
        result = self.krait("-c", "from shapes.plane import Vector; print(Vector)")
        self.assert_prints(result, "<class 'shapes.plane.Vector'>\n")

    def test_a_wheel(self):
        (wheel,) = (EXAMPLES / "cpp_module").glob("plane-1.0-*.whl")
        (pip,) = (PREFIX / "lib/python3.14/ensurepip/_bundled").glob("pip-*.whl")
        self.assert_prints(self.krait("-m", "venv", "--without-pip", "env"), "")
        self.executable = self.folder / "env/bin/python"
        options = ["--isolated", "--no-index", "--no-cache-dir", "--disable-pip-version-check"]
        run(self.executable, f"{pip}/pip", "install", *options, wheel)
        self.assert_prints(self.krait("-c", "import plane; print(plane.mean([1, 2]))"), "1.5\n")

    def test_another_pythons_prefix_is_refused(self):
        (self.folder / "lib/python3.14").mkdir(parents=True)
        (self.folder / "lib/python3.14/os.py").write_text("theirs")
        with self.assertRaisesRegex(AssertionError, "another Python"):
            run("cmake", "--install", BUILD, "--prefix", self.folder)
        self.assertEqual((self.folder / "lib/python3.14/os.py").read_text(), "theirs")

"""`pip install .` of the examples, in a virtual environment and with no variable set."""

import shutil
import unittest

from installed import HERE, PREFIX, InstalledTest, run

BACKENDS = HERE.parents[1] / "build/downloads/build-backends"
EXAMPLES = PREFIX / "share/krait/examples"
PACKAGES = ["scikit-build-core=1", "setuptools=84", "packaging", "pathspec"]


def setUpModule():
    if (BACKENDS / "scikit_build_core").exists():
        return
    if not shutil.which("micromamba"):
        raise unittest.SkipTest("the build backends come from conda-forge, by micromamba")
    channel = ["--override-channels", "--channel", "conda-forge"]
    run("micromamba", "create", "--yes", "--no-deps", "--prefix", BACKENDS, *channel, *PACKAGES)


class Pip(InstalledTest):
    def install(self, project):
        """Returns the environment's site-packages."""
        source = shutil.copytree(project, self.folder / "source")
        self.assert_prints(self.krait("-m", "venv", "--without-pip", "env"), "")
        self.executable = self.folder / "env/bin/python"
        packages = self.folder / "env/lib/python3.14/site-packages"
        (packages / "backends.pth").write_text(str(BACKENDS))
        (pip,) = (PREFIX / "lib/python3.14/ensurepip/_bundled").glob("pip-*.whl")
        options = ["--isolated", "--no-index", "--no-cache-dir", "--disable-pip-version-check"]
        command = [self.executable, f"{pip}/pip", "install", *options, "--no-build-isolation", "."]
        run(*command, cwd=source, env={"PATH": "/usr/local/bin:/usr/bin:/bin"})
        return packages

    def test_scikit_build_core(self):
        packages = self.install(EXAMPLES / "cpp_module")
        self.assert_prints(self.krait("source/try_plane.py"), "")
        self.assertIn("class Square(Shape):", (packages / "plane.pyi").read_text())

    def test_setuptools(self):
        self.install(EXAMPLES / "setuptools_module")
        program = "import greeting; print(greeting.greet('you'))"
        self.assert_prints(self.krait("-c", program), "Hello, you\n")

    def assert_builds_extension(self, name):
        if not (PREFIX / "lib/krait/plugins/cpython_abi.so").exists():
            self.skipTest("this Krait loads none of CPython's extensions")
        packages = self.install(HERE / "fixtures/extension")
        result = self.krait("-c", "import answer; print(answer.__file__, answer.value)")
        self.assert_prints(result, f"{packages}/answer.{name}-314-x86_64-linux-gnu.so 42\n")

    def test_an_extension_of_cpythons_kind(self):
        self.assert_builds_extension("krait")

    def test_an_extension_as_python(self):
        self.executable = PREFIX / "bin/python"
        self.assert_builds_extension("cpython")

"""Installing packages, and what they learn of the interpreter."""

import shutil
import subprocess
import zipfile

from support import BUILD, LauncherTest

WHEEL = {
    "greeter/__init__.py": (
        "import sys\n"
        "try:\n"
        "    from . import _speedups\n"
        "except ImportError:\n"
        "    _speedups = None\n"
        "def main():\n"
        "    print(sys.implementation.name, sys.prefix, _speedups)\n"
    ),
    "greeter/_speedups.cpython-312-x86_64-linux-gnu.so": "",
    "greeter-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeter\nVersion: 1.0\n",
    "greeter-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
    "greeter-1.0.dist-info/entry_points.txt": "[console_scripts]\ngreet = greeter:main\n",
    "greeter-1.0.dist-info/RECORD": "",
}


class Pip(LauncherTest):
    def test_wheel_in_a_virtual_environment(self):
        if (BUILD / "lib/krait/modules/zlib.missing").exists():
            self.skipTest("pip needs zlib")
        with zipfile.ZipFile(self.folder / "greeter-1.0-py3-none-any.whl", "w") as wheel:
            for name, text in WHEEL.items():
                wheel.writestr(name, text)
        self.assert_prints(self.krait("-m", "venv", "--without-pip", "env"), "")
        self.executable = self.folder / "env/bin/python"
        # pip runs from its own wheel, which saves installing and compiling all of it.
        (pip,) = (BUILD / "lib/python3.14/ensurepip/_bundled").glob("pip-*.whl")
        options = ["--isolated", "--no-index", "--no-cache-dir", "--disable-pip-version-check"]
        result = self.krait(f"{pip}/pip", "install", *options, wheel.filename)
        self.assertEqual(result.returncode, 0, result.stderr)
        output = subprocess.check_output([self.folder / "env/bin/greet"], text=True)
        self.assertEqual(output, f"krait {self.folder}/env None\n")


class ForAnotherPython(LauncherTest):
    def assert_named(self, file, *programs):
        (self.folder / file).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / file).touch()
        for program in programs:
            with self.subTest(program):
                reason = f"{self.folder}/{file} was built for another Python"
                self.assert_fails(self.krait("-c", program), 1, reason)

    def test_a_module(self):
        by_call = "import importlib; importlib.import_module('fast')"
        self.assert_named("fast.cpython-312-x86_64-linux-gnu.so", "import fast", by_call)
        self.assert_named("a/b.pypy311-pp73-x86_64-linux-gnu.so", "import a.b", "from a import b")
        self.assert_named("threaded.cpython-314t-x86_64-linux-gnu.so", "import threaded")
        self.assert_named("windows.cp314-win_amd64.pyd", "import windows")

    def test_a_package(self):
        file = "a/b/__init__.cpython-312-x86_64-linux-gnu.so"
        self.assert_named(file, "import a.b", "from a import b", "import a.b.c")

    def test_a_module_beside_a_folder_of_its_name(self):
        (self.folder / "fast").mkdir()
        self.assert_named("fast.cpython-312-x86_64-linux-gnu.so", "import fast")

    def test_source_beside_it_is_imported(self):
        (self.folder / "a").mkdir()
        (self.folder / "a/b.cpython-312-x86_64-linux-gnu.so").touch()
        (self.folder / "a/b.py").write_text("print('from source')")
        self.assert_prints(self.krait("-c", "import a.b"), "from source\n")


class Packages(LauncherTest):
    def test_virtual_environment_with_copies(self):
        self.assert_prints(self.krait("-m", "venv", "--without-pip", "--copies", "env"), "")
        self.executable = self.folder / "env/bin/python"
        result = self.krait("-c", "import sys; print(sys.prefix, sys.base_prefix)")
        self.assert_prints(result, f"{self.folder}/env {BUILD}\n")

    def test_native_module_in_a_package(self):
        (self.folder / "package").mkdir()
        file = self.folder / "package/math.krait-314-x86_64-linux-gnu.so"
        shutil.copy(BUILD / "lib/krait/modules/math.so", file)
        result = self.krait("-c", "from package import math; print(math.__file__, math.sqrt(4))")
        self.assert_prints(result, f"{file} 2.0\n")
        file.write_text("hello")
        self.assert_fails(self.krait("-c", "import package.math"), 1, "ImportError", file)

    def test_user_base(self):
        code = "import site, sysconfig; print(site.USER_BASE, sysconfig.get_config_var('userbase'))"
        base = self.folder / ".local/share/krait"
        result = self.krait("-c", code, HOME=str(self.folder), PYTHONUSERBASE="")
        self.assert_prints(result, f"{base} {base}\n")
        result = self.krait("-m", "site", "--user-base", HOME=str(self.folder), PYTHONUSERBASE="")
        self.assert_prints(result, f"{base}\n")
        self.assert_prints(self.krait("-c", code, PYTHONUSERBASE="/other"), "/other /other\n")

    def test_compiler_settings_for_setuptools(self):
        names = ["AR", "ARFLAGS", "CC", "CCSHARED", "CFLAGS", "CXX", "LDCXXSHARED", "LDSHARED"]
        code = f"import sysconfig; print(all(sysconfig.get_config_vars(*{names})))"
        self.assert_prints(self.krait("-c", code), "True\n")

    def test_pythonapi(self):
        if not (BUILD / "lib/krait/plugins/cpython_abi.so").exists():
            self.skipTest("this Krait loads none of CPython's extensions")
        code = "import ctypes; print(ctypes.pythonapi.PyObject_Size(ctypes.py_object([1, 2])))"
        self.assert_prints(self.krait("-c", code), "2\n")

    def test_script_that_hides_a_module(self):
        (self.folder / "random.py").write_text("import random\nrandom.choice")
        self.assert_fails(self.krait("random.py"), 1, "consider renaming", "named 'random'")
        (self.folder / "flask.py").write_text("from flask import Flask")
        self.assert_fails(self.krait("-m", "flask"), 1, "consider renaming", "intended to import")

    def test_tracing_memory_from_the_start(self):
        source = "import _tracemalloc as t; print(t.is_tracing(), t.get_traceback_limit())"
        self.assert_prints(self.krait("-X", "tracemalloc=3", "-c", source), "True 3\n")
        self.assert_prints(self.krait("-c", source, PYTHONTRACEMALLOC="0"), "False 1\n")
        self.assert_fails(self.krait("-X", "tracemalloc=-1", "-c", source), 1, "tracemalloc")

    def test_import_time(self):
        result = self.krait("-X", "importtime", "-c", "import json")
        self.assertRegex(result.stderr, r"(?s)\d \|   json\.decoder\n.*\d \| json\n")

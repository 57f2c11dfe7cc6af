"""Modules that cannot be used, and plugins that are older or newer than Krait."""

import shutil

from installed import FIXTURES, PREFIX, SUFFIX, InstalledTest

LOADS_EXTENSIONS = (PREFIX / "lib/krait/plugins/cpython_abi.so").exists()
LACK = "PyModule_FromTheFuture" if LOADS_EXTENSIONS else "it needs CPython's C API"


class BadModules(InstalledTest):
    def test_the_file_and_the_cause_are_named(self):
        for name, cause in [
            ("for_cpython", LACK),
            ("newer_abi", "built for another ABI: it has version 2"),
            ("newer_table", "'objects' is too small, so it is older than its user"),
            ("failing", "its initializer failed with OSError: no device"),
            ("silent", "its initializer failed, and raised nothing"),
            ("throwing", "its initializer failed with RuntimeError: no licence file"),
        ]:
            with self.subTest(name):
                file = FIXTURES / f"{name}{SUFFIX}"
                self.assert_fails(self.python(f"import {name}"), 1, f"ImportError: {file}: ", cause)

    def test_the_error_can_be_caught_and_leaves_no_module(self):
        program = (
            "import sys\ntry: import failing\nexcept ImportError as error:\n"
            "    print(error.name, repr(error.__cause__), 'failing' in sys.modules)"
        )
        self.assert_prints(self.python(program), "failing OSError('no device') False\n")

    def test_an_extension_under_cpythons_name(self):
        (self.folder / "package").mkdir()
        file = self.folder / "package/for_cpython.cpython-314-x86_64-linux-gnu.so"
        shutil.copy(FIXTURES / f"for_cpython{SUFFIX}", file)
        for statement in ("import package.for_cpython", "from package import for_cpython"):
            self.assert_fails(self.python(statement), 1, f"ImportError: {file}: ", LACK)


class Ages(InstalledTest):
    def test_modules(self):
        for name in ("older_table", "newer_descriptor"):
            self.assert_prints(self.python(f"import {name}; print({name}.is_loaded)"), "True\n")

    def test_backends(self):
        program = (
            "import krait; name = krait.current_backend()\n"
            "krait.use_backend('switch'); print(name, krait.stats())"
        )
        for age in ("older", "newer"):
            result = self.python(program, "--stats", "--eval", FIXTURES / f"eval_{age}.so")
            self.assert_prints(result, f"{age} {{}}\n")

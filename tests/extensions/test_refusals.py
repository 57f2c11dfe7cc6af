"""An extension that cannot be used gives an ImportError that names the file and the cause."""

import shutil

from support import BUILD, LauncherTest

SUFFIX = ".cpython-314-x86_64-linux-gnu.so"
MODULES = BUILD / "tests/extensions/modules"


class Refusals(LauncherTest):
    def install(self, specimen, name, suffix=SUFFIX):
        return shutil.copy(MODULES / f"{specimen}{SUFFIX}", self.folder / f"{name}{suffix}")

    def assert_refused(self, specimen, name, cause):
        file = self.install(specimen, name)
        self.assert_fails(self.krait("-c", f"import {name}"), 1, f"ImportError: {file}: ", cause)

    def test_a_failing_initializer(self):
        self.assert_refused("broken", "raising", "failed with ValueError: no licence")

    def test_an_initializer_that_fails_without_an_exception(self):
        self.assert_refused("broken", "silent", "failed without setting an exception")

    def test_a_function_that_krait_lacks(self):
        self.assert_refused("broken", "watching", "Krait does not have PyDict_AddWatcher")

    def test_a_missing_initializer(self):
        self.assert_refused("broken", "other", "PyInit_other")

    def test_a_missing_symbol(self):
        self.assert_refused("unresolved", "unresolved", "undefined symbol: PyFuture_Invention\n")

    def test_a_truncated_file(self):
        file = self.install("habits", "habits")
        file.write_bytes(file.read_bytes()[:3000])
        self.assert_fails(self.krait("-c", "import habits"), 1, f"{file}: ", "truncated")

    def test_each_suffix_is_found(self):
        for suffix in (".abi3.so", ".so", ".krait-314-x86_64-linux-gnu.so"):
            file = self.install("habits", "habits", suffix)
            self.assert_prints(self.krait("-c", "import habits; print(habits.same(3))"), "3\n")
            file.unlink()

    def test_only_an_extension_needs_the_plugin(self):
        (self.use_copy() / "cpython_abi.so").unlink()
        source = "import ctypes, types; print(hasattr(types, 'CapsuleType'))"
        self.assert_prints(self.krait("-c", source), "False\n")
        self.assert_refused("habits", "habits", "cpython_abi")

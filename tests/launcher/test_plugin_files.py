"""The built plugins stand alone, and a damaged one is reported by file and cause."""

import os
import shutil
import subprocess

from support import BUILD, FIXTURES, LauncherTest

STAGES = ["parser", "symtable", "codegen"]
BACKENDS = ["eval_switch", "eval_quicken", "eval_jit"]
PIPELINE = [*STAGES, "compiler", "syntax", "objects", "runtime", *BACKENDS]


def output_of(*command):
    return subprocess.check_output(command, text=True)


class BuiltPlugins(LauncherTest):
    def test_each_exports_one_symbol_and_links_no_other(self):
        files = [BUILD / f"lib/krait/plugins/{name}.so" for name in [*PIPELINE, "unicode"]]
        files += (BUILD / "lib/krait/modules").glob("*.so")
        for file in files:
            with self.subTest(file.name):
                symbols = output_of("nm", "-D", "--defined-only", "--just-symbols", file)
                self.assertEqual(symbols.split(), ["krait_plugin"])
                lines = output_of("objdump", "--private-headers", file).splitlines()
                needed = {os.path.basename(line.split()[1]) for line in lines if "NEEDED" in line}
                self.assertFalse(needed & {"libkrait.so", *(other.name for other in files)})

    def test_list_plugins(self):
        result = self.krait("--list-plugins")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stdout, r"(?m)^unicode +[\d.]+ +unicode@1 +/.*/unicode\.so$")
        for name in PIPELINE:
            self.assertRegex(result.stdout, rf"(?m)^{name} .*/{name}\.so$")


class DamagedPlugins(LauncherTest):
    def setUp(self):
        super().setUp()
        self.plugins = self.use_copy()

    def assert_refused(self, file, cause):
        result = self.krait("-c", "print(1)")
        self.assert_fails(result, 1, file, cause)
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)

    def test_quicken_takes_the_place_of_jit(self):
        program = "import krait; print(krait.current_backend())"
        self.assert_prints(self.krait("-c", program), "jit\n")
        (self.plugins / "eval_jit.so").unlink()
        self.assert_prints(self.krait("-c", program), "quicken\n")

    def test_switch_works_without_the_others(self):
        (self.plugins / "eval_jit.so").unlink()
        (self.plugins / "eval_quicken.so").unlink()
        self.assert_prints(self.krait("--eval", "switch", "-c", "print(6 * 7)"), "42\n")
        self.assert_fails(self.krait("-c", "pass"), 2, "eval_quicken.so", "backends are: switch")

    def test_syntax_is_loaded_at_its_first_need(self):
        (self.plugins / "syntax.so").unlink()
        self.assert_prints(self.krait("-c", "print(eval(compile('6 * 7', '', 'eval')))"), "42\n")
        for source in ("import _ast", "import _tokenize", "compile('', '', 'exec', 1024)"):
            self.assert_fails(self.krait("-c", source), 1, "ImportError: syntax.so", "missing")

    def test_missing(self):
        (self.plugins / "parser.so").unlink()
        self.assert_refused("parser.so", "missing")
        self.assert_fails(self.krait("--eval", "./gone.so"), 1, "gone.so", "missing")

    def test_truncated(self):
        file = self.plugins / "objects.so"
        os.truncate(file, file.stat().st_size // 2)
        self.assert_refused(file, "truncated")

    def test_not_a_plugin(self):
        file = self.plugins / "eval_jit.so"
        file.write_text("hello")
        self.assert_refused(file, "not a plugin")
        listing = self.krait("--list-plugins")
        self.assertEqual(listing.returncode, 1)
        self.assertIn(f"{file}: not a plugin", listing.stderr)
        self.assertIn("unicode.so", listing.stdout)

    def test_other_abi(self):
        file = shutil.copy(FIXTURES / "other_abi.so", self.plugins / "eval_jit.so")
        self.assert_refused(file, "another ABI")

    def test_short_of_a_service(self):
        file = shutil.copy(FIXTURES / "plain.so", self.plugins / "eval_jit.so")
        self.assert_refused(file, "does not provide the service 'eval'")

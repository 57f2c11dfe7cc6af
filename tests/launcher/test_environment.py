"""Python's options, virtual environments, and a build without the library."""

import os
import pty
import shutil
import signal
import subprocess
import zipfile

from support import LauncherTest


class Options(LauncherTest):
    def test_optimization(self):
        program = "def f():\n 'doc'\nassert False\nprint(__debug__, f.__doc__)"
        self.assert_prints(self.krait("-O", "-c", program), "False doc\n")
        self.assert_prints(self.krait("-c", program, PYTHONOPTIMIZE="2"), "False None\n")
        self.assert_fails(self.krait("-E", "-c", program, PYTHONOPTIMIZE="2"), 1, "AssertionError")

    def test_isolation(self):
        (self.folder / "nearby.py").write_text("print('found')")
        self.assert_prints(self.krait("-c", "import nearby"), "found\n")
        result = self.krait("-I", "-c", "import nearby", PYTHONPATH=str(self.folder))
        self.assert_fails(result, 1, "No module named 'nearby'")

    def test_hash_seed(self):
        program = "import os; print(hash('spam'), os.environ['PYTHONHASHSEED'])"
        fixed = self.krait("-c", program, PYTHONHASHSEED="7").stdout
        self.assert_prints(self.krait("-c", program, PYTHONHASHSEED="7"), fixed)
        for option in ("-E", "-I", "-R"):
            number, seed = self.krait(option, "-c", program, PYTHONHASHSEED="7").stdout.split()
            self.assertNotEqual(number, fixed.split()[0])
            self.assertEqual(seed, "7")
        self.assert_fails(self.krait("-c", "", PYTHONHASHSEED="-1"), 1, "PYTHONHASHSEED")

    def test_hash_seed_keys_dates_too(self):
        program = "import _datetime; print(hash(_datetime.date(2000, 1, 1)))"
        hashes = [self.krait("-c", program, PYTHONHASHSEED=seed).stdout for seed in "778"]
        self.assertEqual(hashes[0], hashes[1])
        self.assertNotEqual(hashes[0], hashes[2])

    def test_warning_filter(self):
        self.assert_fails(self.krait("-W", "error", "-c", "1 is 1"), 1, "SyntaxError")

    def test_a_value_that_makes_no_sense(self):
        self.assert_fails(self.krait("-X", "int_max_str_digits=5", "-c", ""), 1, "'5'", "640")

    def test_indented_command(self):
        self.assert_prints(self.krait("-c", "\n  if 1:\n    print(2)\n "), "2\n")

    def test_folder_and_zip_file(self):
        (self.folder / "tool").mkdir()
        (self.folder / "tool/__main__.py").write_text("print('folder')")
        with zipfile.ZipFile(self.folder / "tool.zip", "w") as archive:
            archive.writestr("__main__.py", "print('archive')")
        self.assert_prints(self.krait("tool"), "folder\n")
        self.assert_prints(self.krait("tool.zip"), "archive\n")

    def test_prompt_after_a_failure(self):
        result = self.krait("-i", "-c", "x = 6; 1 / 0", stdin="x * 7\nx + []\n")
        self.assertEqual((result.returncode, result.stdout), (0, "42\n"))
        self.assertIn("ZeroDivisionError", result.stderr)
        self.assertIn("    x + []\n", result.stderr)

    def test_prompt_edits_lines_on_a_terminal(self):
        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        variables = os.environ | {"TERM": "xterm", "HOME": str(self.folder)}
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
        with subprocess.Popen([self.executable, "-E"], env=variables, **streams) as child:
            os.close(terminal)
            shown = b""
            while b">>> " not in shown:
                shown += os.read(master, 1000)
            os.write(master, b"xit(6 * 7)\x01e\r")  # Ctrl-A goes to the start of the line
            try:
                self.assertEqual(child.wait(60), 42)
            finally:
                child.kill()

    def test_prompt_of_asyncio(self):
        result = self.krait("-m", "asyncio", stdin="await asyncio.sleep(0, 6 * 7)\n")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("42", result.stdout)

    def test_fault_handler(self):
        program = "import os\ndef crash(): os.abort()\ncrash()"
        result = self.krait("-X", "faulthandler", "-c", program)
        self.assert_fails(result, -signal.SIGABRT, "Fatal Python error: Abort", "line 2 in crash")


class Installations(LauncherTest):
    def test_virtual_environment(self):
        self.assert_prints(self.krait("-m", "venv", "--without-pip", "env"), "")
        (self.folder / "env/lib/python3.14/site-packages/installed.py").write_text("")
        program = "import installed, sys; print(sys.prefix, sys.prefix != sys.base_prefix)"
        output = subprocess.check_output([self.folder / "env/bin/python", "-c", program], text=True)
        self.assertEqual(output, f"{self.folder}/env True\n")

    def test_without_the_library(self):
        shutil.rmtree(self.use_copy().parent.parent / "python3.14")
        (self.folder / "package").mkdir()
        (self.folder / "package/__init__.py").write_text("from .part import root")
        (self.folder / "package/part.py").write_text("from math import sqrt as root")
        self.assert_prints(self.krait("-c", "import package; print(package.root(4))"), "2.0\n")
        self.assert_fails(self.krait("-c", "import json"), 1, "'json'", "KRAIT_PYTHON_LIB")
        (self.folder / "a.py").write_text("print(1 + [])")
        self.assert_fails(self.krait("a.py"), 1, "print(1 + [])\n          ^^^^^^\nTypeError")

    def test_damaged_boot_file(self):
        boot_file = self.use_copy().parent / "boot.bin"
        boot_file.write_bytes(boot_file.read_bytes()[:1000])
        self.assert_prints(self.krait("-c", "import os; print(os.sep)"), "/\n")

    def test_skipped_module(self):
        (self.use_copy().parent / "modules/_example.missing").write_text("install libexample")
        self.assert_fails(self.krait("-c", "import _example"), 1, "'_example': install libexample")

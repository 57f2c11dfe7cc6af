import signal

from support import LauncherTest

C_STACK = r"Current thread's C stack trace \(most recent call first\):\n  Binary file \".+\", at "


class Faults(LauncherTest):
    def crash(self, statement, settings=""):
        source = f"import faulthandler\nfaulthandler.enable({settings})\n{statement}"
        return self.krait("-c", source)

    def test_report_of_a_crash(self):
        result = self.crash("faulthandler._sigsegv(True)")
        self.assert_fails(result, -signal.SIGSEGV, "Fatal Python error: Segmentation fault\n\n")
        heading = r"Current thread 0x\w+ \[krait\] \(most recent call first\):\n"
        self.assertRegex(
            result.stderr, heading + '  File "<string>", line 3 in <module>\n\n' + C_STACK
        )

    def test_without_the_c_stack(self):
        result = self.crash("faulthandler._sigfpe()", "c_stack=False")
        self.assert_fails(result, -signal.SIGFPE, "Floating-point exception")
        self.assertTrue(result.stderr.endswith("line 3 in <module>\n"), result.stderr)

    def test_overflow_of_the_native_stack(self):
        limit = "import resource; resource.setrlimit(resource.RLIMIT_STACK, (2**22, 2**22))"
        result = self.crash(limit + "; faulthandler._stack_overflow()")
        self.assert_fails(result, -signal.SIGSEGV, "line 3 in <module>")

    def test_extensions_are_named(self):
        posing = "import sys; sys.modules['fast'] = fast = type(sys)(''); fast.__file__ = 'fast.so'"
        result = self.crash(posing + "; faulthandler._sigabrt()")
        self.assert_fails(result, -signal.SIGABRT, "\nExtension modules: fast (total: 1)\n")

    def test_c_stack_on_request(self):
        result = self.krait("-c", "import faulthandler; faulthandler.dump_c_stack(1)")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stdout, C_STACK)

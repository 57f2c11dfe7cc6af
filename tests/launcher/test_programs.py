"""Each way to name a program and each way for it to end, through the real runtime."""

from support import BACKENDS, LauncherTest

SHOW_ARGUMENTS = "import sys; print(__name__, sys.argv)"

FORK_DURING_A_WRITE = """
import _thread, io, os, signal

class Stuck(io.RawIOBase):
    def writable(self):
        return True

    def write(self, data):
        if os.getpid() == parent:
            entered.release()
            leave.acquire()
        return len(data)

parent = os.getpid()
entered, leave = _thread.allocate_lock(), _thread.allocate_lock()
entered.acquire()
leave.acquire()
stream = io.BufferedWriter(Stuck())
stream.write(b"early")
writer = _thread.start_joinable_thread(stream.flush)
entered.acquire()
child = os.fork()
if child == 0:
    signal.alarm(20)
    written = stream.write(b"late")
    stream.flush()
    os._exit(written)
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
leave.release()
writer.join()
"""


class Programs(LauncherTest):
    def test_script(self):
        (self.folder / "a b.py").write_text(SHOW_ARGUMENTS)
        self.assert_prints(self.krait("a b.py", "-V"), "__main__ ['a b.py', '-V']\n")

    def test_the_collector_never_visits_what_start_up_made(self):
        source = "import gc; print(vars(int)['__add__'] in gc.get_objects(), gc.get_stats()[0])"
        statistics = "{'collections': 0, 'collected': 0, 'uncollectable': 0}"
        self.assert_prints(self.krait("-c", source), f"False {statistics}\n")

    def test_script_saved_on_windows(self):
        (self.folder / "a.py").write_bytes("\ufeffif 1:\r\n\tprint('é')\r\n".encode())
        self.assert_prints(self.krait("a.py"), "é\n")

    def test_command(self):
        self.assert_prints(self.krait("-c", SHOW_ARGUMENTS, "x"), "__main__ ['-c', 'x']\n")

    def test_module(self):
        file = self.folder / "tool.py"
        file.write_text(SHOW_ARGUMENTS)
        self.assert_prints(self.krait("-m", "tool", "x"), f"__main__ ['{file}', 'x']\n")

    def test_stdin(self):
        self.assert_prints(self.krait("-", "x", stdin=SHOW_ARGUMENTS), "__main__ ['-', 'x']\n")

    def test_missing_program(self):
        self.assert_fails(self.krait("gone.py"), 2, "can't open file", "gone.py", "No such file")
        self.assert_fails(self.krait("-m", "gone"), 1, "No module named gone")

    def test_exit_status(self):
        self.assert_fails(self.krait("-c", "raise SystemExit(7)"), 7)
        self.assert_fails(self.krait("-c", "raise SystemExit('why')"), 1, "why")
        self.assert_fails(self.krait("-c", "1 / 0"), 1, "Traceback", "ZeroDivisionError")

    def test_syntax_error(self):
        (self.folder / "a.py").write_text("x = 1\ny = = 2\n")
        self.assert_fails(self.krait("a.py"), 1, 'a.py", line 2', "y = = 2\n        ^\nSyntaxError")

    def test_endless_recursion(self):
        for backend in BACKENDS:
            with self.subTest(backend):
                result = self.krait("--eval", backend, "-c", "def f(): f()\nf()")
                self.assert_fails(result, 1, "RecursionError")

    def test_stats(self):
        program = "def f(x):\n for i in range(9999): x = x + i\n return x\nprint(f(0))"
        self.assert_prints(self.krait("-c", program), "49985001\n")
        result = self.krait("--stats", "-c", program)
        self.assertEqual((result.returncode, result.stdout), (0, "49985001\n"))
        self.assertIn("BINARY_OP_ADD_INT", result.stderr)

    def test_fork_while_another_thread_holds_a_stream(self):
        self.assert_prints(self.krait("-W", "ignore", "-c", FORK_DURING_A_WRITE), "4\n")

    def test_a_container_counts_the_same_once_its_store_is_hot(self):
        program = """if True:
            import sys
            class Frame:
                def __setitem__(self, index, counts):
                    counts.add(sys.getrefcount(self))
            def store(holder, temporary, held):
                for _ in range(999):
                    Frame()[0] = temporary
                    holder[0][0] = held
                return temporary, held
            print(*store([Frame()], set(), set()))
        """
        for backend in BACKENDS:
            with self.subTest(backend):
                self.assert_prints(self.krait("--eval", backend, "-c", program), "{2} {3}\n")

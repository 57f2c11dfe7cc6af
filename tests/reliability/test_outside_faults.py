"""What happens when the world outside the process fails."""

import os
import signal
import subprocess

from support import LauncherTest

CACHING = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": ""}

SIGNALS_DURING_IO = """
import os, signal, threading, time
ticks = []
signal.signal(signal.SIGALRM, lambda *_: ticks.append(1))
signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
reading, writing = os.pipe()
data = os.urandom(1 << 20)
def drain():
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    with open(reading, "rb", 0) as file:
        while block := file.read(30000):
            got.append(block)
            time.sleep(0.002)
got = []
thread = threading.Thread(target=drain)
thread.start()
with open(writing, "wb") as file:
    file.write(data)
thread.join()
signal.setitimer(signal.ITIMER_REAL, 0)
print(b"".join(got) == data, len(ticks) > 0)
"""

BUSY_THREADS = """
import os, sys, threading
def churn():
    while True:
        [{n: str(n)} for n in range(99)]
        os.stat(".")
sys.setswitchinterval(1e-4)
for _ in range(4):
    threading.Thread(target=churn, daemon=True).start()
"""

FORKS = """
statuses = set()
for _ in range(20):
    if (child := os.fork()) == 0:
        thread = threading.Thread(target=__import__, args=["colorsys"])
        thread.start()
        thread.join()
        sys.exit(7)
    statuses.add(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
print(statuses)
"""

KILLED_WHILE_CACHING = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
import large
"""


class Output(LauncherTest):
    def run_with(self, stdout, source):
        command = [self.executable, "-E", "-c", source]
        return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True)

    def test_a_full_disk(self):
        with open("/dev/full", "w") as full:
            result = self.run_with(full, "print('lost')")
        self.assertEqual(result.returncode, 120)
        self.assertIn("No space left on device", result.stderr)
        self.assert_fails(
            self.krait("-c", "with open('/dev/full', 'w') as file: file.write('x')"), 1, "No space"
        )

    def test_a_file_that_is_never_closed(self):
        self.assert_prints(self.krait("-c", "f = open('a', 'w'); f.write('kept'); f.cycle = f"), "")
        self.assertEqual((self.folder / "a").read_text(), "kept")
        result = self.krait("-c", "file = open('/dev/full', 'w'); file.write('lost')")
        self.assertIn("No space left on device", result.stderr)

    def test_a_closed_pipe(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        for source, status in [("print(1)", 120), ("while True: print(1)", 120)]:
            result = self.run_with(writing, source)
            self.assertIn("BrokenPipeError", result.stderr)
            self.assertIn(result.returncode, (1, status))

    def test_signals_during_a_write(self):
        self.assert_prints(self.krait("-c", SIGNALS_DURING_IO), "True True\n")


class Threads(LauncherTest):
    def test_exit(self):
        for _ in range(10):
            self.assert_prints(self.krait("-c", f"{BUSY_THREADS}print('end')"), "end\n")

    def test_fork(self):
        self.assert_prints(self.krait("-W", "ignore", "-c", BUSY_THREADS + FORKS), "{7}\n")


class Caches(LauncherTest):
    def setUp(self):
        super().setUp()
        names = "".join(f"name{number} = {number}\n" for number in range(3000))
        (self.folder / "large.py").write_text(names)

    def assert_imports(self):
        result = self.krait("-c", "import large; print(large.name2999)", **CACHING)
        self.assert_prints(result, "2999\n")

    def test_a_folder_that_cannot_be_written(self):
        (self.folder / "__pycache__").write_text("a file, which stops root as well")
        self.assert_imports()

    def test_a_truncated_file_is_written_anew(self):
        self.assert_imports()
        (cache,) = self.folder.glob("__pycache__/large.*")
        whole = cache.read_bytes()
        for size in (0, 7, 16, 17, len(whole) // 2, len(whole) - 1):
            cache.write_bytes(whole[:size])
            self.assert_imports()
            self.assertEqual(len(cache.read_bytes()), len(whole))

    def test_a_kill_in_mid_write(self):
        result = self.krait("-c", KILLED_WHILE_CACHING, **CACHING)
        self.assertEqual(result.returncode, -signal.SIGXFSZ, result.stderr)
        self.assert_imports()

    def test_many_processes_at_once(self):
        command = [self.executable, "-c", "import large; assert large.name2999 == 2999"]
        options = {"cwd": self.folder, "env": os.environ | CACHING}
        children = [subprocess.Popen(command, **options) for _ in range(8)]
        self.assertEqual([child.wait() for child in children], [0] * 8)
        self.assert_imports()

"""What a program has written reaches its file, whatever still holds that file at exit."""

import bz2
import gzip
import lzma
import os
import textwrap
import zipfile

from support import BACKENDS, LauncherTest

# Each makes `out`, a text stream, and comes with a function that reads the file back.
WRITERS = {
    "open(path, 'w')": lambda path: path.read_bytes(),
    "bz2.open(path, 'wt')": lambda path: bz2.decompress(path.read_bytes()),
    "gzip.open(path, 'wt')": lambda path: gzip.decompress(path.read_bytes()),
    "lzma.open(path, 'wt')": lambda path: lzma.decompress(path.read_bytes()),
    "io.TextIOWrapper(gzip.GzipFile(fileobj=open(path, 'wb'), mode='w'))": (
        lambda path: gzip.decompress(path.read_bytes())
    ),
    "io.TextIOWrapper(zipfile.ZipFile(path, 'w').open('member', 'w'))": (
        lambda path: zipfile.ZipFile(path).read("member")
    ),
    "Batch(path)": lambda path: path.read_bytes(),
    "io.TextIOWrapper(io.BufferedWriter(Owned(path)))": lambda path: path.read_bytes(),
}

PRELUDE = """
import bz2, codecs, gc, gzip, io, lzma, os, sys, threading, time, zipfile

class Batch(io.TextIOBase):
    '''Opens its own file, and writes to it only as it closes.'''
    def __init__(self, path):
        self.parts, self.files = [], [open(path, 'w')]
    def write(self, text):
        self.parts.append(text)
    def close(self):
        self.files[0].write(''.join(self.parts))
        super().close()

class Owned(io.FileIO):
    def __init__(self, path):
        super().__init__(path, 'w')

def sleep_with(*held):
    time.sleep(60)

def hook(*arguments):
    pass
"""

HOLDERS = {
    "global": "",
    "codec": "codecs.register(hook)",
    "audit hook": "sys.addaudithook(hook)",
    "boot module": "os.kept = streams; del streams",
    "frozen": "streams.append(streams); gc.freeze(); del streams",
    "daemon": "threading.Thread(target=sleep_with, args=[streams], daemon=True).start()",
    "cycle": "streams.append(streams); del streams; gc.collect(); os._exit(0)",
    "back reference": """
for each in streams:
    getattr(getattr(each, 'buffer', each), 'raw', each).outer = each
del streams, each; gc.collect(); os._exit(0)""",
}


class Exit(LauncherTest):
    def run_program(self, source, backend="quicken"):
        return self.krait("--eval", backend, "-c", textwrap.dedent(source))

    def run_forking_threads(self, source):
        # In the child, the leak checker cannot see what the parent's other threads hold.
        options = f"{os.environ.get('ASAN_OPTIONS', '')}:detect_leaks=0"
        return self.krait("-c", textwrap.dedent(source), ASAN_OPTIONS=options)

    def test_no_writer_loses_data(self):
        paths = [self.folder / str(number) for number in range(len(WRITERS))]
        opening = "streams = []\n" + "".join(
            f"path = '{path.name}'; streams.append({writer}); streams[-1].write('data')\n"
            for path, writer in zip(paths, WRITERS, strict=True)
        )
        for number, (holder, ending) in enumerate(HOLDERS.items()):
            result = self.run_program(PRELUDE + opening + ending, BACKENDS[number % 2])
            self.assert_prints(result, "")
            for path, (writer, read) in zip(paths, WRITERS.items(), strict=True):
                with self.subTest(holder=holder, writer=writer):
                    self.assertEqual(read(path), b"data")

    def test_finalizers_run_before_files_close(self):
        result = self.run_program("""
            import codecs, tempfile
            log = open('log', 'w')
            class Last:
                def __del__(self):
                    log.write('last words')
                    print('printed')
            last = Last()
            temporary = tempfile.NamedTemporaryFile(dir='.')
            codecs.register(lambda name: None)
        """)
        self.assert_prints(result, "printed\n")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["log"])
        self.assertEqual((self.folder / "log").read_text(), "last words")

    def test_replaced_stdout_is_closed_last(self):
        result = self.run_program("""
            import gzip, os, sys
            sys.stdout = os.kept = gzip.open('out', 'wt')
            class Last:
                def __del__(self):
                    print('printed')
            os.last = Last()
        """)
        self.assert_prints(result, "")
        self.assertEqual(gzip.decompress((self.folder / "out").read_bytes()), b"printed\n")

    def test_daemon_stops_between_writes(self):
        for opener, decompress in (("open", bytes), ("gzip.open", gzip.decompress)):
            result = self.run_program(f"""
                import gzip, itertools, os, threading
                has_written = threading.Event()
                def count():
                    out = {opener}('out', 'wt')
                    for number in itertools.count():
                        out.write(f'{{number}} {{"x" * 9000}}\\n')
                        os.pwrite(progress, b'%9d' % number, 0)
                        has_written.set()
                progress = os.open('progress', os.O_WRONLY | os.O_CREAT)
                threading.Thread(target=count, daemon=True).start()
                has_written.wait()
            """)
            self.assert_prints(result, "")
            lines = decompress((self.folder / "out").read_bytes()).decode().splitlines()
            self.assertGreater(len(lines), int((self.folder / "progress").read_text()))
            self.assertEqual(lines, [f"{number} {'x' * 9000}" for number in range(len(lines))])

    def test_daemon_at_work_is_left_in_peace(self):
        result = self.run_program("""
            import contextlib, os, threading, time
            @contextlib.contextmanager
            def transaction():
                try:
                    yield
                finally:
                    print('the transaction is not over')
            def read():
                with transaction(), open(os.pipe()[0]) as pipe:
                    is_ready.set()
                    pipe.read(1)
            is_ready = threading.Event()
            threading.Thread(target=read, daemon=True).start()
            is_ready.wait()
            time.sleep(0.05)
        """)
        self.assert_prints(result, "")

    def test_lock_of_a_daemon_does_not_hang_a_finalizer(self):
        result = self.run_program("""
            import threading, time
            lock, has_it = threading.Lock(), threading.Event()
            def hold():
                with lock:
                    has_it.set()
                    time.sleep(60)
            class Careful:
                def __del__(self):
                    try:
                        lock.acquire()
                    except PythonFinalizationError:
                        print('refused')
            careful = Careful()
            threading.Thread(target=hold, daemon=True).start()
            has_it.wait()
        """)
        self.assert_prints(result, "refused\n")

    def test_child_of_a_fork_leaves_the_files_of_other_threads_alone(self):
        result = self.run_forking_threads("""
            import os, tempfile, threading, warnings
            warnings.simplefilter('ignore')
            has_written, has_forked = threading.Event(), threading.Event()
            def work():
                with tempfile.NamedTemporaryFile('w+', dir='.') as file:
                    file.write('once')
                    has_written.set()
                    has_forked.wait()
                    file.seek(0)
                    print(file.read(), os.path.exists(file.name))
            threading.Thread(target=work).start()
            has_written.wait()
            if os.fork():
                os.wait()
                has_forked.set()
        """)
        self.assert_prints(result, "once True\n")

    def test_child_of_a_fork_leaves_the_globals_of_a_daemon_alone(self):
        result = self.run_forking_threads("""
            import gzip, os, threading, time, warnings
            warnings.simplefilter('ignore')
            threading.Thread(target=lambda: time.sleep(60), daemon=True).start()
            out = gzip.open('out', 'wt')
            out.write('parent')
            if os.fork():
                os.wait()
            else:
                own = open('own', 'w')
                own.write('child')
        """)
        self.assert_prints(result, "")
        self.assertEqual(gzip.decompress((self.folder / "out").read_bytes()), b"parent")
        self.assertEqual((self.folder / "own").read_text(), "child")

    def test_forked_worker_closes_only_its_own_files(self):
        result = self.run_program("""
            import multiprocessing
            def work():
                global own
                own = open('own', 'w')
                own.write('worker')
            out = open('out', 'w')
            out.write('parent')
            worker = multiprocessing.get_context('fork').Process(target=work)
            worker.start()
            worker.join()
        """)
        self.assert_prints(result, "")
        self.assertEqual((self.folder / "out").read_text(), "parent")
        self.assertEqual((self.folder / "own").read_text(), "worker")

    def test_waiting_for_a_stopped_daemon_comes_to_an_end(self):
        result = self.run_program("""
            import fcntl, os, threading, time
            out = open('out', 'w')
            out.write('data')
            reading, writing = os.pipe()
            os.write(writing, bytes(fcntl.fcntl(writing, fcntl.F_GETPIPE_SZ)))
            full = open(writing, 'wb')
            full.write(b'more')
            class Patient:
                def __del__(self):
                    while True:
                        time.sleep(0.01)
            patient = Patient()
            threading.Thread(target=lambda: time.sleep(60), daemon=True).start()
        """)
        self.assert_fails(result, 0, "waited too long")
        self.assertEqual((self.folder / "out").read_text(), "data")

    def test_full_disk_shows_in_the_status(self):
        result = self.run_program("out = open('/dev/full', 'w'); out.write('data')")
        self.assert_fails(result, 120, "No space left")

    def test_collector_callbacks_stop_before_modules_go(self):
        result = self.run_program("""
            import builtins, gc, os
            builtins.clock = os.getpid
            gc.callbacks.append(lambda phase, info: clock())
        """)
        self.assert_prints(result, "")

    def test_stream_with_a_view_goes_quietly(self):
        result = self.run_program("import io, os; os.kept = io.BytesIO(b'data').getbuffer()")
        self.assert_prints(result, "")

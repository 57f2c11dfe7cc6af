"""Memory that has been freed goes back to the system, and running short of it is survived."""

import textwrap

from support import BACKENDS, LauncherTest

MEASURING = """
import sys, threading
def megabytes():
    with open('/proc/self/statm') as file:
        return int(file.read().split()[1]) // 256
before = megabytes()
"""

# Each takes some hundred megabytes, and frees them.
PEAKS = {
    "small objects": "[{'a': str(i)} for i in range(500_000)]",
    "freed out of order": "set(map(str, range(1_000_000)))",
    "middling objects": "kept = [b'x' * 5000 for _ in range(20_000)][-1]",
    "front of a bytearray": "kept = bytearray(b'x') * 10**8; del kept[:-1]",
    "truncated text": "import io; kept = io.StringIO('x' * 10**8); kept.truncate(1)",
    "truncated bytes": "import io; kept = io.BytesIO(b'x' * 10**8); kept.truncate(1)",
    "frames": "sys.setrecursionlimit(10**7); f = lambda n: n and f(n - 1); f(10**6)",
    "weak references": "import weakref; [weakref.ref(x) for x in [set() for _ in range(500_000)]]",
    "threads that go on": """
has_worked = threading.Barrier(5)
def work():
    [str(i) for i in range(500_000)]
    [b'x' * 5000 for _ in range(5000)]
    has_worked.wait()
    threading.Event().wait()
for _ in range(4):
    threading.Thread(target=work, daemon=True).start()
has_worked.wait()
import gc; gc.collect()""",
}

# Each would hold 20 million references to `x`, or to its class.
HOARDS = [
    "[x] * N",
    "(x, x) * (N // 2)",
    "list(repeat(x, N))",
    "[(x,) * 100 for _ in range(N // 100)]",
    "[type(x)() for _ in range(N)]",
    "dict.fromkeys(range(N), x)",
    "deque(repeat(x, N))",
    "[deque(repeat(x, 1000)) for _ in range(N // 1000)]",
    "deque(islice(cycle(repeat(x, N)), N), 0)",
    "next(batched(repeat(x, N), N))",
    "deque(map(SimpleQueue().put, repeat(x, N)), 0)",
    "deque(map(x.append, repeat(x, N)), 0)",
    "loads(b'C\\x02ab' + b'2' * N + b'.')",
]


class Memory(LauncherTest):
    def assert_source_prints(self, source, output, *options):
        self.assert_prints(self.krait(*options, "-c", textwrap.dedent(source)), output)

    def test_freed_memory_is_returned(self):
        for name, peak in PEAKS.items():
            with self.subTest(name):
                result = self.krait("-c", f"{MEASURING}{peak}\nprint(megabytes() - before)")
                self.assertLess(int(result.stdout), 40, result.stderr)

    def test_references_are_limited_so_that_no_count_wraps(self):
        for hoard in HOARDS:
            source = f"""
                from collections import deque
                from itertools import batched, cycle, islice, repeat
                from pickle import loads
                from queue import SimpleQueue
                from xml.etree.ElementTree import Element
                class Leaf(Element):
                    def __init__(self): super().__init__('leaf')
                x, N = Leaf(), 20_000_000
                try:
                    {hoard}
                except MemoryError:
                    x.clear()
                    print(len([x] * 1_000_000))"""
            with self.subTest(hoard):
                self.assert_source_prints(source, "1000000\n", "-X", "reference_memory=32")

    def test_plain_data_is_outside_that_limit(self):
        source = """
            for _ in range(3):
                kept = [kind * 10**8 for kind in ('x', b'x', bytearray(b'x'))]
                kept += [bytes(100_000) for _ in range(1000)]
                assert len([kept] * 1_000_000) == 1_000_000
                kept.clear()
            try:
                [kept] * 5_000_000
            except MemoryError:
                print('limited')"""
        self.assert_source_prints(source, "limited\n", "-X", "reference_memory=32")

    def test_collecting_needs_no_memory(self):
        source = """
            import gc, resource, weakref
            resource.setrlimit(resource.RLIMIT_AS, (200 << 20,) * 2)
            class Cyclic:
                def __del__(self): pass
                def close(self): pass
            kept, references = [], []
            try:
                while True:
                    one = Cyclic()
                    one.itself = one
                    kept.append(one)
                    references.append(weakref.ref(one, id))
            except MemoryError:
                del kept, one
                gc.collect()
            print(any(each() for each in references))
        """
        self.assert_source_prints(source, "False\n")

    def test_threads_start_until_address_space_runs_out(self):
        source = """
            import resource, threading
            resource.setrlimit(resource.RLIMIT_AS, (6 << 30,) * 2)
            is_over = threading.Event()
            try:
                while True:
                    threading.Thread(target=is_over.wait).start()
            except RuntimeError as error:
                print(error, threading.active_count() > 100)
            is_over.set()
        """
        self.assert_source_prints(source, "can't start new thread True\n")

    def test_big_ints_at_the_end_of_the_smallest_stack(self):
        source = """
            import sys, threading
            sys.set_int_max_str_digits(0)
            sys.setrecursionlimit(10**6)
            def descend(unused):
                try:
                    return next(map(descend, [0]))
                except RecursionError:
                    a, b = (1 << 400_000) // 3, (1 << 270_000) // 7
                    return a * b // b == a, int(str(b)) == b, pow(2, -1, a << 1 | 1) != 0
            threading.stack_size(32768)
            threading.Thread(target=lambda: print(descend(0))).start()
        """
        self.assert_source_prints(source, "(True, True, True)\n")

    def test_appending_seldom_moves_a_str(self):
        source = """
            import collections, sys
            class Plain: pass
            class Slotted: __slots__ = 'text',
            TEMPLATE = '''
            def append():
                {0}
                {1} = 'x' * 600
                moves = 0
                for i in range(3000):
                    address = id({1})
                    {1} += 'ab' if i % 3 else str(i)[0] * 2
                    moves += id({1}) != address
                return moves < 30 and len({1}) == 6600
            '''
            for first, target in [
                ('', 's'), ('global s', 's'), ('lambda: s', 's'), ('o = Plain()', 'o.text'),
                ('o = Slotted()', 'o.text'), ('o = [0]', 'o[-1]'), ('o = {}', 'o[1]'),
                ('o = collections.defaultdict(str)', 'o["k"]'),
            ]:
                exec(TEMPLATE.format(first, target))
                for tracer in None, lambda *event: tracer:
                    sys.settrace(tracer)
                    if not append():
                        print(first, target, tracer)
        """
        for backend in BACKENDS:
            self.assert_source_prints(source, "", "--eval", backend)

"""A copy of `eval_quicken`, built as an outsider would build it: on the installed kit alone."""

import shutil

from installed import EXAMPLES, HERE, PREFIX, WORK, InstalledTest, build_project, run

COPY = WORK / "copy of quicken"
PLUGIN = COPY / "build/eval_quicken.so"

# Each function has its own backend, and they share classes, globals and the frame stack.
TOGETHER = """
import krait, sys

class Point:
    def __init__(self, x, y): self.x, self.y = x, y

def ping(n, point):
    global last
    last = point.x
    return n and pong(n - 1, Point(point.y, point.x)) + point.x

def pong(n, point):
    return n and ping(n - 1, point) + point.y + last - last

def swaps(n):
    total = 0
    for turn in range(100):
        if turn == 50:
            krait.use_backend(names[n % 2])
        total += turn
    return total + (n and swaps(n - 1))

krait.use_backend("quicken", ping)
krait.use_backend(sys.argv[1], pong)
names = [krait.current_backend(ping), krait.current_backend(pong)]
print(names, {ping(40, Point(1, 2)) for _ in range(100)}, swaps(40))
print([{"BINARY_OP_ADD_INT"} <= {row["operation"] for row in krait.operations(f)}
       for f in (ping, pong)])
print(sum(name.endswith("specializations") for name in krait.stats()))
"""


class Copy(InstalledTest):
    @classmethod
    def setUpClass(cls):
        shutil.rmtree(COPY, ignore_errors=True)
        shutil.copytree(HERE.parents[1] / "plugins/eval_quicken", COPY)
        build_project(COPY, COPY / "build")

    def test_it_conforms(self):
        command = ["-m", "krait.conformance", PLUGIN, "specialization", "tracing"]
        self.assertRegex(run(self.executable, *command), r"^\d{2,} passed, 0 failed")

    def test_it_runs_beside_the_original(self):
        expected = "['quicken', 'quicken-2'] {60} 202950\n[True, True]\n2\n"
        for options in ([], ["--eval", PLUGIN], ["-Xchecked", "-Xwarmup=0", "-Xglobals=indexed"]):
            with self.subTest(options):
                self.assert_prints(self.krait(*options, "-c", TOGETHER, PLUGIN), expected)


class Kit(InstalledTest):
    def test_a_backend_for_another_release_is_refused(self):
        header = (PREFIX / "include/krait-kit/layouts/id.h").read_text()
        digest = int(header.split()[-1].removesuffix("ULL"), 16).to_bytes(8, "little")
        built = (EXAMPLES / "fast_backend/eval_cached.so").read_bytes()
        (self.folder / "old.so").write_bytes(built.replace(digest, b"outdated"))
        self.assert_fails(
            self.krait("--eval", "./old.so", "-c", ""), 1, "old.so", "another release"
        )

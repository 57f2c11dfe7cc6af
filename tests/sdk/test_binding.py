"""The C++ wrapper. Under the checker, which shows that its own reference counts are right."""

from installed import FIXTURES, HERE, InstalledTest
from support import BACKENDS


class Binding(InstalledTest):
    def test_destructors_run_at_exit(self):
        program = """
import bound, codecs, os
in_globals, os.kept = bound.Journal("first"), bound.Journal("second")
codecs.register(lambda name: None)
"""
        self.assert_prints(self.krait("-c", program, PYTHONPATH=str(FIXTURES)), "")
        for name in "first", "second":
            self.assertEqual((self.folder / name).read_text(), "data")

    def test_everything_that_can_be_bound(self):
        for options in [*(["--eval", name] for name in BACKENDS), ["-Xchecked", "-Werror"]]:
            with self.subTest(options):
                result = self.krait(*options, HERE / "binding_checks.py", PYTHONPATH=str(FIXTURES))
                self.assertEqual(result.returncode, 0, result.stderr)

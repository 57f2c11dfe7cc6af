"""The C++ wrapper. Under the checker, which shows that its own reference counts are right."""

from installed import FIXTURES, HERE, InstalledTest
from support import BACKENDS

MODES = [*(["--eval", name] for name in BACKENDS), ["-Xchecked", "-Werror"], ["-Xstress=collect"]]


class Binding(InstalledTest):
    def run_checks(self, file):
        for options in MODES:
            with self.subTest(options):
                result = self.krait(*options, HERE / file, PYTHONPATH=str(FIXTURES))
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertNotIn("Warning", result.stderr)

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
        self.run_checks("binding_checks.py")

    def test_closures_and_types_with_a_lifetime(self):
        self.run_checks("lifetime_checks.py")

    def test_a_static_reference_is_harmless_at_exit(self):
        self.assert_prints(self.python("import bound; bound.remember([{}, lambda: 0])"), "")

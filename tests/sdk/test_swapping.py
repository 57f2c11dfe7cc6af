"""Choosing providers at launch, and backends in a running program."""

import shutil

from installed import EXAMPLES, HERE, InstalledTest

LINES = EXAMPLES / "backend/eval_lines.so"
PARSER = EXAMPLES / "parser/caret_parser.so"
CARET = "# caret: power\nprint(2 ^ 5)"


class Swapping(InstalledTest):
    def test_in_a_running_program(self):
        for options in (["--eval=switch"], ["--eval=quicken"], ["-Xwarmup=0"], ["-Xjit=2"]):
            with self.subTest(options):
                result = self.krait(*options, HERE / "swapping_checks.py", LINES)
                self.assertEqual(result.returncode, 0, result.stderr)

    def test_stats_of_an_outside_backend(self):
        result = self.krait("--stats", "--eval", LINES, "-c", "x = 1")
        self.assertRegex(result.stderr, r"(?m)^'<string>' +4 +1$")

    def test_a_provider_by_flag_or_variable(self):
        self.assert_prints(self.krait("-c", CARET), "7\n")
        self.assert_prints(self.krait("--provider", f"parser={PARSER}", "-c", CARET), "32\n")
        self.assert_prints(self.krait("-c", CARET, KRAIT_PROVIDER=f"parser={PARSER}"), "32\n")

    def test_cached_bytecode_belongs_to_its_parser(self):
        (self.folder / "sums.py").write_text(CARET)
        for provider, output in [("parser", "7\n"), (PARSER, "32\n"), ("parser", "7\n")]:
            options = ["--provider", f"parser={provider}", "-c", "import sums"]
            self.assert_prints(self.krait(*options, PYTHONDONTWRITEBYTECODE=""), output)
            self.assertTrue(list(self.folder.glob("__pycache__/sums.*")))

    def test_a_wrong_provider(self):
        self.assert_fails(self.krait("--provider", "parser"), 2, "SERVICE=PLUGIN")
        self.assert_fails(
            self.krait("--provider", "parser=symtable"), 2, "does not provide 'parser'"
        )
        self.assert_fails(self.krait("--provider", "parser=./gone.so"), 1, "gone.so", "missing")

    def test_the_current_folder_is_not_searched(self):
        for name in ("parser.so", "math.so", "eval_quicken.so"):
            (self.folder / name).write_text("not a plugin")
        shutil.copy(LINES, self.folder)
        program = "import krait, math; print(krait.backends())"
        self.assert_prints(self.krait("-c", program), "['jit', 'quicken', 'switch']\n")
        self.assert_prints(self.krait("--eval", "eval_lines.so", "-c", "print(1)"), "1\n")

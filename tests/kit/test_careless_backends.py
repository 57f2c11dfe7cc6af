"""What the checker and the tools say of a backend that makes mistakes."""

import json

from support import BUILD, FIXTURES, LauncherTest

CARELESS = FIXTURES / "careless_backend.so"


def calling(name):
    return f"def {name}(a, b, c): return 1\nprint({name}([], None, None))"


class Checked(LauncherTest):
    def checked(self, source):
        return self.krait("--eval", CARELESS, "-X", "checked", "-c", source)

    def test_a_frame_that_is_handed_over_for_ever(self):
        message = "SystemError: the frame of goes_round at offset 0 is handed over for ever by"
        self.assert_fails(self.checked(calling("goes_round")), 1, message, "'careless'")

    def test_unsound_frames_and_events(self):
        faults = {
            "has_a_wrong_depth": "a position and a stack depth that disagree",
            "borrows": "holds a reference that it does not own",
            "raises_elsewhere": "while raising, and not to the fallback",
            "raises_nothing": "the thread has no exception",
            "returns_null": "has given no value",
            "returns_borrowed": "a value that it had only borrowed",
        }
        for name, fault in faults.items():
            with self.subTest(name):
                self.assert_fails(self.checked(calling(name)), 1, "'careless'", name, fault)

    def test_a_sound_run_is_left_alone(self):
        self.assert_prints(self.checked(calling("sound")), "1\n")


class Fallback(LauncherTest):
    def test_another_plugin_can_provide_it(self):
        source = calling("returns_two")
        self.assert_prints(self.krait("-c", source), "1\n")
        self.assert_prints(self.krait("--provider", f"fallback={CARELESS}", "-c", source), "2\n")


class Tools(LauncherTest):
    def compare(self, source, *options):
        self.executable = BUILD / "bin/krait-inspect"
        (self.folder / "program.py").write_text(source)
        return self.krait("compare", "--runs=1", f"--eval={CARELESS}", *options, "program.py")

    def test_compare_names_a_crash(self):
        result = self.compare(calling("crashes"))
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"careless_backend .* CRASHED")
        self.assertIn("On careless_backend, the program was killed by SIGKILL.", result.stdout)
        rows = json.loads(self.compare(calling("crashes"), "--json").stdout)
        self.assertEqual([row["crashed"] for row in rows], [False] * 4 + [True])

    def test_a_description_needs_no_particular_keys(self):
        result = self.krait("--eval", CARELESS, "-c", "import krait; krait.disassemble(lambda: 0)")
        self.assertRegex(result.stdout, r"operations of careless\n +0 +# mood='careless'\n")

    def test_conformance_passes_and_fails(self):
        self.use_copy()
        area = self.executable.parents[1] / "share/krait/conformance/area"
        area.mkdir(parents=True)
        for name in ("sound", "returns_two", "returns_null", "crashes"):
            (area / f"{name}.py").write_text(calling(name))
            (area / f"{name}.out").write_text("1\n")
        command = ["-m", "krait.conformance", "--mode=plain"]
        self.assert_prints(self.krait(*command, "quicken"), "5 passed, 0 failed\n")
        result = self.krait(*command, CARELESS)
        self.assertEqual(result.returncode, 1)
        for phrase in ("-1\n    +2", "has given no value", "SIGKILL", "2 passed, 3 failed"):
            self.assertIn(phrase, result.stdout)
        self.assert_fails(self.krait(*command, "./gone.so"), 2, "gone.so", "missing")

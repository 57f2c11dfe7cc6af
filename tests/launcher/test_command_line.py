"""What the launcher makes of its options. A probe stands in for the runtime and the backends."""

import shutil
from collections import defaultdict

from support import BACKENDS, FIXTURES, LauncherTest

PROBE = FIXTURES / "launch_probe.so"
PROBE_STATUS = 42


class CommandLine(LauncherTest):
    def setUp(self):
        super().setUp()
        self.plugins = self.use_copy()
        shutil.copy(PROBE, self.plugins / "runtime.so")
        for backend in BACKENDS:
            shutil.copy(PROBE, self.plugins / f"eval_{backend}.so")

    def launch(self, *arguments, **variables):
        result = self.krait(*arguments, **variables)
        self.assertEqual(result.returncode, PROBE_STATUS, result.stderr)
        fields = defaultdict(list)
        for line in result.stdout.splitlines():
            key, _, value = line.partition("=")
            fields[key].append(value)
        return fields

    def test_version_and_help(self):
        self.assertRegex(self.krait("-V").stdout, r"\APython 3\.14\.0 \(krait [\d.]+\)\n\Z")
        self.assert_prints(self.krait("-Vc", "pass"), self.krait("--version").stdout)
        result = self.krait("--help")
        self.assertEqual(result.returncode, 0)
        for option in ("-c", "-m", "--eval", "--plugin-path", "--log-level", "--stats"):
            self.assertIn(option, result.stdout)

    def test_what_follows_the_program_is_its_own(self):
        for words, kind, program, argv in [
            ([], "stdin", "", [""]),
            (["-", "-V"], "stdin", "", ["-", "-V"]),
            (["a.py", "--help", "--", ""], "script", "a.py", ["a.py", "--help", "--", ""]),
            (["--", "-a.py", "x"], "script", "-a.py", ["-a.py", "x"]),
            (["-X", "c", "--eval", "switch", "a.py"], "script", "a.py", ["a.py"]),
            (["-Xcm", "--eval=switch", "a.py"], "script", "a.py", ["a.py"]),
            (["-c", "-V", "-m"], "command", "-V", ["-c", "-m"]),
            (["-c", ""], "command", "", ["-c"]),
            (["-mjson", "-h"], "module", "json", ["-m", "-h"]),
        ]:
            with self.subTest(words):
                launch = self.launch(*words)
                self.assertEqual(launch["kind"] + launch["program"], [kind, program])
                self.assertEqual(launch["arguments"], argv)
                self.assertEqual(launch["original_arguments"][1:], words)

    def test_defaults(self):
        launch = self.launch(KRAIT_EVAL="", KRAIT_STATS="0")
        self.assertEqual(launch["backend"] + launch["stats"], ["eval_jit", "0"])
        self.assertEqual(launch["executable"], [str(self.executable)])
        self.assertEqual(launch["module_folders"], [str(self.plugins.parent / "modules")])

    def test_x_options(self):
        self.assertEqual(self.launch("-X", "a", "-Xb=1")["x_options"], ["a", "b=1"])

    def test_variables_stand_for_options(self):
        launch = self.launch(KRAIT_EVAL="switch", KRAIT_STATS="1")
        self.assertEqual(launch["backend"] + launch["stats"], ["eval_switch", "1"])
        self.assertIn("runtime.so", self.krait(KRAIT_LOG_LEVEL="info").stderr)

    def test_options_win_and_are_exported(self):
        launch = self.launch("--eval=switch", "--log-level=off", "--stats", KRAIT_EVAL="quicken")
        exported = launch["KRAIT_EVAL"] + launch["KRAIT_LOG_LEVEL"] + launch["KRAIT_STATS"]
        self.assertEqual(exported, ["switch", "off", "1"])

    def test_plugin_path_comes_first(self):
        mine, inherited = self.folder / "mine", self.folder / "inherited"
        mine.mkdir()
        shutil.move(self.plugins / "runtime.so", mine)
        (self.plugins / "runtime.so").write_text("shadowed")
        launch = self.launch("--plugin-path", "mine", KRAIT_PLUGIN_PATH=f"{inherited}:{mine}")
        self.assertEqual(launch["KRAIT_PLUGIN_PATH"], [f"{mine}:{inherited}"])
        self.assertEqual(launch["module_folders"][:-1], [str(mine), str(inherited)])

    def test_backend_by_path(self):
        file = shutil.copy(PROBE, self.folder / "mine.so")
        launch = self.launch("--eval", "mine.so")
        self.assertEqual(launch["backend"] + launch["KRAIT_EVAL"], [str(file)] * 2)

    def test_usage_errors(self):
        for words, message in [
            (["--nonsense"], "--nonsense"),
            (["--stat"], "--stat"),
            (["-Z"], "-Z"),
            (["-c"], "argument expected for the -c option"),
            (["--eval"], "--eval"),
            (["--eval", "fast"], "the backends are: jit, quicken, switch"),
            (["--log-level", "loud"], "trace, debug, info"),
            (["--plugin-path", "nowhere"], "'nowhere' is not a folder"),
        ]:
            with self.subTest(words):
                self.assert_fails(self.krait(*words), 2, message)

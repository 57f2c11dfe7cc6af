"""Krait as `python`, and the wheels that it takes under either name."""

from support import BUILD, LauncherTest

FACTS = (
    "import sys, sysconfig\n"
    "print(sys.implementation.name, sysconfig.get_config_var('SOABI'), sys._xoptions)"
)
TAGS = """
import importlib, sys
sys.path.insert(0, sys.argv[1])
tags = importlib.import_module("pip._vendor.packaging.tags")
from pip._internal.utils.compatibility_tags import get_supported
for found in list(tags.sys_tags()), get_supported():
    kinds = [f"{tag.interpreter}-{tag.abi}" for tag in found if tag.platform == "manylinux1_x86_64"]
    print(*[kind for kind in kinds if kind in sys.argv[2:]])
print({tag.interpreter for tag in get_supported(impl="pp") if tag.abi != "none"})
"""
OWN = "krait314-krait_314_x86_64_linux_gnu"


def facts_of(name):
    return f"{name} {name}-314-x86_64-linux-gnu {{}}\n"


class Names(LauncherTest):
    def test_each_command(self):
        self.assert_prints(self.krait("-c", FACTS), facts_of("krait"))
        for command in ("python", "python3", "python3.14"):
            self.executable = BUILD / "bin" / command
            self.assert_prints(self.krait("-c", FACTS), facts_of("cpython"))

    def test_an_environment_answers_as_its_maker(self):
        for command, name in [("krait", "krait"), ("python", "cpython")]:
            self.executable = BUILD / "bin" / command
            for way in ("--symlinks", "--copies"):  # the first environment makes the second
                self.assert_prints(self.krait("-m", "venv", "--without-pip", way, name + way), "")
                self.executable = self.folder / f"{name}{way}/bin/python"
                self.assert_prints(self.krait("-c", FACTS), facts_of(name))

    def test_bytecode_is_never_named_as_cpythons(self):
        (self.folder / "cached.py").touch()
        self.executable = BUILD / "bin/python"
        variables = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": ""}
        self.assert_prints(self.krait("-c", "import cached", **variables), "")
        names = [file.name for file in (self.folder / "__pycache__").iterdir()]
        self.assertEqual(names, ["cached.krait-314.pyc"])


class Tags(LauncherTest):
    def assert_takes(self, *kinds):
        (pip,) = (BUILD / "lib/python3.14/ensurepip/_bundled").glob("pip-*.whl")
        asked = [OWN, "cp314-cp314", "cp39-abi3", "cp313-cp313", "cp314-cp314t"]
        line = " ".join(kinds) + "\n"
        self.assert_prints(self.krait("-c", TAGS, pip, *asked), line * 2 + "{'pp314'}\n")

    def setUp(self):
        super().setUp()
        if (BUILD / "lib/krait/modules/zlib.missing").exists():
            self.skipTest("pip needs zlib")

    def test_as_krait(self):
        has_plugin = (BUILD / "lib/krait/plugins/cpython_abi.so").exists()
        self.assert_takes(OWN, *["cp314-cp314", "cp39-abi3"] if has_plugin else [])

    def test_as_python(self):
        self.executable = BUILD / "bin/python"
        self.assert_takes("cp314-cp314", "cp39-abi3", OWN)

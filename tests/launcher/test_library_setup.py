"""How CMake gets Python's library from a source that the user names."""

import subprocess
import tarfile
from pathlib import Path

from support import LauncherTest

MODULE = Path(__file__).parents[2] / "cmake/Library.cmake"
FILES = [
    "LICENSE",
    "Lib/annotationlib.py",
    "Lib/json/__init__.py",
    "Lib/json/__pycache__/stale.pyc",
    "Lib/site-packages/foreign.py",
    "Lib/test/support/__init__.py",
    "Lib/test/test_json.py",
]
COPIED = ["LICENSE", "annotationlib.py", "json/__init__.py", "test/support/__init__.py"]


class LibrarySetUp(LauncherTest):
    def setUp(self):
        super().setUp()
        self.source = self.folder / "Python-3.14.0"
        for name in FILES:
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            (self.source / name).touch()

    def copy_from(self, choice):
        script = self.folder / "copy.cmake"
        script.write_text(
            f'cmake_minimum_required(VERSION 3.25)\ninclude("{MODULE}")\nkrait_copy_library()'
        )
        settings = [f"-DKRAIT_PYTHON_LIB={choice}", f"-DKRAIT_DOWNLOAD_DIR={self.folder}/downloads"]
        command = ["cmake", *settings, "-P", script]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def copied(self):
        library = self.folder / "lib/python3.14"
        return sorted(str(p.relative_to(library)) for p in library.rglob("*") if p.is_file())

    def test_archive(self):
        with tarfile.open(self.folder / "source.tar.xz", "w:xz") as archive:
            archive.add(self.source, self.source.name)
        self.assert_prints(self.copy_from(self.folder / "source.tar.xz"), "")
        self.assertEqual(self.copied(), COPIED)

    def test_folder_and_then_none(self):
        self.assert_prints(self.copy_from(self.source / "Lib"), "")
        self.assertEqual(self.copied(), COPIED)
        self.assert_prints(self.copy_from("NONE"), "")
        self.assertEqual(self.copied(), [])

    def test_wrong_choice(self):
        self.assert_fails(self.copy_from(self.folder / "gone"), 1, "does not exist")
        self.assert_fails(self.copy_from(self.source), 1, "Python 3.14's library")

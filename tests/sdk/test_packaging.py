"""What CPack makes."""

import shutil

from installed import InstalledTest, run
from support import BUILD

PROGRAM = "import json, sys; print(json.dumps(sys.prefix))"


class Packaging(InstalledTest):
    def pack(self, generator, pattern):
        run("cpack", "-G", generator, "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob(pattern)
        return package

    def assert_runs_from(self, prefix):
        self.executable = prefix / "bin/krait"
        self.assert_prints(self.krait("-c", PROGRAM), f'"{prefix}"\n')

    def test_archive(self):
        shutil.unpack_archive(self.pack("TGZ", "krait-*.tar.gz"), self.folder / "unpacked")
        (prefix,) = (self.folder / "unpacked").iterdir()
        self.assert_runs_from(prefix)

    def test_debian_package(self):
        package = self.pack("DEB", "krait_*.deb")
        self.assertIn("libgmp10", run("dpkg-deb", "--field", package, "Depends"))
        run("dpkg-deb", "--extract", package, self.folder / "root")
        self.assert_runs_from(self.folder / "root/opt/krait")

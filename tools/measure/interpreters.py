"""The interpreters that are compared, and the packages that they run."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
YARDSTICK = ROOT / "tools" / "yardstick"
KRAIT = str(ROOT / "build" / "release" / "bin" / "krait")

Command = list[str]


@dataclass(frozen=True)
class Peer:
    """Another Python, which conda-forge has."""

    folder: str
    package: str
    executable: str
    settings: tuple[str, ...] = ()


CPYTHON = Peer("cpython", "python=3.14", "python3.14")
PEERS = {
    "cpython-3.15-jit": Peer("cpython315", "python=3.15", "python3.15", ("env", "PYTHON_JIT=1")),
    "pypy": Peer("pypy", "pypy3.9", "pypy3"),
}
KRAITS = {
    "jit": [KRAIT],
    "quicken": [KRAIT, "--eval", "quicken"],
    "indexed": [KRAIT, "--eval", "quicken", "-X", "globals=indexed"],
    "switch": [KRAIT, "--eval", "switch"],
}


def install(peer: Peer, store: Path) -> Command:
    prefix = store / peer.folder
    if not prefix.exists():
        create = ["micromamba", "create", "--yes", "--quiet", "--channel", "conda-forge"]
        subprocess.run([*create, "--prefix", str(prefix), peer.package], check=True)
    return [*peer.settings, str(prefix / "bin" / peer.executable)]


def command_of(name: str, store: Path) -> Command:
    return KRAITS[name] if name in KRAITS else install(PEERS[name], store)


def install_packages(store: Path) -> Path:
    folder = store / "packages"
    if not folder.exists():
        subprocess.run(["bash", str(YARDSTICK / "prepare_packages.sh"), str(folder)], check=True)
    return folder

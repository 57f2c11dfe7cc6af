"""Packs native modules and other files into a wheel that Krait's `pip` installs."""

import argparse
import base64
import csv
import hashlib
import io
import re
import zipfile
from pathlib import Path

# The ABI only ever grows, so the tag names Python's version, and not Krait's.
TAG = "krait314-krait_314_x86_64_linux_gnu-linux_x86_64"


def record_of(contents: dict[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for name, data in contents.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        writer.writerow([name, f"sha256={digest}", len(data)])
    writer.writerow([own_name, "", ""])
    return text.getvalue().encode()


def build(name: str, version: str, files: list[Path], package: str, folder: Path) -> Path:
    """With a `package`, the files go inside it. Returns the wheel's path."""
    if not re.fullmatch(r"[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?", name, re.ASCII):
        raise ValueError(f"{name!r} is not a valid name for a distribution")
    if not re.fullmatch(r"[0-9][\w.+!]*", version, re.ASCII):
        raise ValueError(f"{version!r} is not a valid version")
    if package and not all(part.isidentifier() for part in package.split(".")):
        raise ValueError(f"{package!r} is not a valid name for a package")
    contents = {str(Path(*package.split("."), file.name)): file.read_bytes() for file in files}
    if len(contents) != len(files):
        raise ValueError("two of the files have the same name")

    stem = f"{re.sub(r'[-_.]+', '_', name).lower()}-{version}"
    metadata = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: krait\nRoot-Is-Purelib: false\nTag: {TAG}\n",
    }
    contents |= {f"{stem}.dist-info/{file}": text.encode() for file, text in metadata.items()}
    record = f"{stem}.dist-info/RECORD"
    contents[record] = record_of(contents, record)

    path = folder / f"{stem}-{TAG}.whl"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, data in contents.items():
            archive.writestr(member, data)
    return path


def main() -> None:
    parser = argparse.ArgumentParser("krait -m krait.wheel", description=__doc__)
    parser.add_argument("--package", default="", help="put the files inside this package")
    parser.add_argument("--folder", type=Path, default=Path(), help="where to write the wheel")
    parser.add_argument("name")
    parser.add_argument("version")
    parser.add_argument("files", nargs="+", type=Path, metavar="file")
    options = parser.parse_args()
    try:
        print(build(options.name, options.version, options.files, options.package, options.folder))
    except (OSError, ValueError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()

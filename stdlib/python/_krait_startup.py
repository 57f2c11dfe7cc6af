"""The part of start-up that is easiest in Python. It runs once `import` works."""

import _codecs
import _io
import builtins
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# How the Pythons begin the suffixes of their native modules.
_TAG_STARTS = (".abi3", ".cp", ".graalpy", ".krait-", ".pypy", ".pyston")


def variable(name: str) -> str:
    if sys.flags.ignore_environment:
        return ""
    return posix.environ.get(name.encode(), b"").decode(errors="surrogateescape")


def _search_library_codecs(name: str):  # type: ignore[no-untyped-def]
    """Keeps the first place among the search functions for `encodings`, until that is needed."""
    import encodings

    return encodings.search_function(name)


def _stream_codec() -> tuple[str, str]:
    """The encoding and the error handler of the standard streams."""
    encoding, _, errors = variable("PYTHONIOENCODING").partition(":")
    if encoding:
        return _codecs.lookup(encoding).name, errors or "strict"
    if sys.flags.utf8_mode:
        return "utf-8", errors or "surrogateescape"
    encoding = _io.TextIOWrapper(_io.BytesIO(), "locale").encoding
    if encoding != "UTF-8":
        # Arguments and file names are read as UTF-8, so here they often hold escaped bytes.
        return _codecs.lookup(encoding).name, errors or "surrogateescape"
    environment = posix.environ
    name = environment.get(b"LC_ALL") or environment.get(b"LC_CTYPE") or environment.get(b"LANG")
    stands_for_c_locale = name in (b"C.UTF-8", b"C.utf8", b"UTF-8")
    return "utf-8", errors or ("surrogateescape" if stands_for_c_locale else "strict")


def _open_stream(descriptor: int, name: str, is_unbuffered: bool) -> _io.TextIOWrapper | None:
    encoding, errors = _stream_codec()
    try:
        raw = _io.FileIO(descriptor, "w" if descriptor else "r", closefd=False)
    except OSError:
        return None  # the process was started with it closed
    raw.name = f"<{name}>"
    buffer: _io.FileIO | _io.BufferedReader | _io.BufferedWriter = raw
    if name == "stdin":
        buffer = _io.BufferedReader(raw)
    elif not is_unbuffered:
        buffer = _io.BufferedWriter(raw)
    stream = _io.TextIOWrapper(
        buffer,
        encoding,
        "backslashreplace" if name == "stderr" else errors,
        newline="\n",
        line_buffering=not is_unbuffered and (name == "stderr" or raw.isatty()),
        write_through=is_unbuffered,
    )
    setattr(stream, "mode", raw.mode[0])  # noqa: B010 (typeshed has it read-only)
    return stream


def _zip_importer(path: str):  # type: ignore[no-untyped-def]
    """A path hook that imports `zipimport` only for a path that may lead into an archive."""
    archive = path
    while archive and not posix.access(archive, posix.F_OK):
        archive = archive.rpartition("/")[0]
    if not archive or posix.access(archive + "/.", posix.F_OK):
        raise ImportError("not an archive", path=path)
    import zipimport

    return zipimport.zipimporter(path)


def _tolerate_truncated_caches() -> None:
    """The library raises for a `.pyc` that a crash has cut short, until someone deletes it."""
    external = sys.modules["_frozen_importlib_external"]
    read_code = external._compile_bytecode

    def read_or_compile(data, name=None, bytecode_path=None, source_path=None):  # type: ignore
        try:
            return read_code(data, name, bytecode_path, source_path)
        except EOFError, ValueError:
            starts_as_code = data[:1] in (b"", b"c", b"\xe3")
            if source_path is None or not starts_as_code:
                raise
        loader = external.SourceFileLoader(name, source_path)
        try:
            posix.unlink(bytecode_path)
        except OSError:
            return loader.source_to_code(loader.get_data(source_path), source_path)
        return loader.get_code(name)

    vars(external)["_compile_bytecode"] = read_or_compile


def user_base() -> str:
    """Krait's own, so that neither Python replaces the other's packages and scripts."""
    import os

    return os.environ.get("PYTHONUSERBASE") or os.path.expanduser("~/.local/share/krait")


def _import_site() -> None:
    """`site` would do its work as it is imported, but must first learn the user base."""
    flags = sys.flags
    sys.flags = type(sys.implementation)(no_site=1, verbose=flags.verbose)  # type: ignore
    try:
        import site
    finally:
        sys.flags = flags
    site._getuserbase = user_base  # type: ignore[attr-defined]
    # `-m site` runs a second copy of the module, which only the variable reaches.
    if sys.argv[0] == "-m" and sys.orig_argv[-len(sys.argv)] in ("site", "-msite"):
        posix.environ[b"PYTHONUSERBASE"] = user_base().encode(errors="surrogateescape")


def _enter_virtual_environment() -> None:
    folder = sys.executable.rpartition("/")[0]
    parent = folder.rpartition("/")[0]
    if any(posix.access(f"{each}/pyvenv.cfg", posix.F_OK) for each in (folder, parent)):
        sys.prefix = sys.exec_prefix = parent


def has_importer(path: str) -> bool:
    """Whether the path is a folder or a zip file. A script's own suffix saves the import."""
    if path.endswith(".py") and not posix.access(f"{path}/.", posix.F_OK):
        return False
    for hook in sys.path_hooks:
        try:
            hook(path)
        except ImportError:
            continue
        return True
    return False


def _explain_foreign_file(folder: str, files: Iterable[str], stem: str) -> str | None:
    """Says so if one of the files would be the module `stem` for another Python."""
    start = f"{stem}."
    for file in files:
        if not file.startswith(start) or not file.endswith((".so", ".pyd")):
            continue
        suffixes = sys.modules["_imp"].extension_suffixes()
        suffix = file.removeprefix(stem)
        if suffix.startswith(_TAG_STARTS) and suffix not in suffixes:
            return f"{folder}/{file} was built for another Python; Krait loads {' '.join(suffixes)}"
    return None


def explain_foreign_module(name: str) -> str | None:
    """Looks where the finders have just looked, for the module as built for another Python."""
    package, _, stem = name.rpartition(".")
    try:
        for entry in vars(sys.modules[package])["__path__"] if package else sys.path:
            folder = entry or posix.getcwd()
            files = getattr(sys.path_importer_cache.get(folder), "_path_cache", ())
            if reason := _explain_foreign_file(folder, files, stem):
                return reason
    except KeyError, TypeError, OSError:
        pass  # no package, or an odd search path
    return None


def _refuse_false_namespaces() -> None:
    """A folder would pass for a namespace package if its real module is for another Python."""
    namespace_path = sys.modules["_frozen_importlib_external"]._NamespacePath
    initialize = namespace_path.__init__

    def check_and_initialize(self: object, name: str, path: list[str], path_finder: object) -> None:
        for folder in path:
            try:
                files = posix.listdir(folder)
            except OSError:
                continue  # it is in an archive, or cannot be read
            inside = _explain_foreign_file(folder, files, "__init__")
            if reason := inside or explain_foreign_module(name):
                raise ImportError(f"cannot import {name!r}: {reason}", name=name)
        initialize(self, name, path, path_finder)

    namespace_path.__init__ = check_and_initialize


def run_compiled(path: str) -> None:
    from importlib.machinery import SourcelessFileLoader

    main = sys.modules["__main__"]
    main.__loader__ = loader = SourcelessFileLoader("__main__", path)
    loader.exec_module(main)


def prepare() -> None:
    """Makes what lasts as long as the process. The collector never looks at any of it."""
    sys.path_hooks.append(_zip_importer)
    _tolerate_truncated_caches()
    _refuse_false_namespaces()
    _codecs.register(_search_library_codecs)
    builtins.open = _io.open
    _enter_virtual_environment()
    if not sys.flags.no_site:
        _import_site()


def start(is_unbuffered: bool) -> None:
    for descriptor, name in enumerate(["stdin", "stdout", "stderr"]):
        stream = _open_stream(descriptor, name, is_unbuffered)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
    if sys.flags.dev_mode or "faulthandler" in sys._xoptions or variable("PYTHONFAULTHANDLER"):
        import faulthandler

        faulthandler.enable(2)
    if sys.warnoptions:
        import warnings  # noqa: F401 (it applies them)
    if isinstance(presite := sys._xoptions.get("presite"), str):
        __import__(presite)
    if not sys.flags.no_site:
        sys.modules["site"].main()

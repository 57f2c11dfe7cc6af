"""The inspector's part in the program's own process, which `-X presite` imports ahead of it.

It imports only native modules, since any other could take the place of one of the program's. And
it keeps its own references to what it needs at exit, which the program may have replaced by then.
"""

import _signal  # type: ignore[import-not-found]
import atexit
import marshal
import os
import posix
import sys
from _io import open
from builtins import callable, id, isinstance, len, sorted, sum  # noqa: UP029

import _krait

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, NoReturn

_TASK = sys._xoptions["inspect_task"]
_FOLDER = sys._xoptions["inspect_folder"]
_LIMIT = int(sys._xoptions["inspect_limit"])
_PROCESS = posix.getpid()
_SCRIPT = sys.argv[0]
_HOME = os.path.dirname(os.path.realpath(_SCRIPT)) + "/"
_BACKEND = f"{sys.base_prefix}/lib/krait/plugins/recorder.so" if _TASK == "step" else "quicken"
_exit = posix._exit

# The program's own code, by identity: that of the script, and of the modules below its folder.
_own: dict[int, CodeType] = {}


def _is_own(file: str) -> bool:
    if file.startswith(sys.base_prefix + "/lib/") or "/site-packages/" in file[len(_HOME) - 1 :]:
        return False
    return file == _SCRIPT or file.startswith(_HOME)


def _walk(code: CodeType) -> list[CodeType]:
    inner = [each for each in code.co_consts if isinstance(each, code.__class__)]
    return [code, *(deeper for each in inner for deeper in _walk(each))]


def _adopt(event: str, arguments: tuple[Any, ...]) -> None:
    """Pinning has `quicken` translate code at once, so that even its first run counts."""
    if event != "exec" or not _is_own(arguments[0].co_filename) or id(arguments[0]) in _own:
        return
    codes = _walk(arguments[0])
    for code in codes:
        _own[id(code)] = code
        _krait.pin(_BACKEND, code)
    if _TASK == "step" and posix.getpid() == _PROCESS:
        with open(f"{_FOLDER}/codes", "ab") as file:
            marshal.dump([(id(code), code) for code in codes], file)


def _script_operations() -> Any:
    codes = [code for code in _own.values() if code.co_filename == _SCRIPT]
    return [(code, _portable_rows(code)) for code in codes]


def _portable_rows(code: CodeType) -> object:
    """A constant that the backend supplies, such as AssertionError, cannot be marshalled."""
    rows = _krait.operations(code)
    for row in rows or ():
        row["operands"] = tuple(
            (each[0].__name__,) if each.__class__ is tuple and each and callable(each[0]) else each
            for each in row["operands"]
        )
    return rows


def _summarize(code: CodeType) -> object:
    """The runs of each line, and the sites that can adapt and have run."""
    positions = [*code.co_positions()]
    heat: dict[int, int] = {}
    sites = []
    for row in _krait.operations(code) or ():
        span = positions[row["offset"] >> 1]
        if not row["runs"] or not span[0]:
            continue
        heat[span[0]] = heat.get(span[0], 0) + row["runs"]
        if "hits" in row:
            del row["operands"], row["results"], row["target"]
            row["span"] = span
            sites.append(row)
    return code.co_filename, code.co_qualname, id(code) in _own, code.co_names, heat, sites


def _profile() -> Any:
    ranked = sorted(_krait.stats()["code"], key=lambda row: -row["runs"])
    ranked = [row for row in ranked if row["code"].co_filename != __file__]
    others = [row for row in ranked if id(row["code"]) not in _own]
    shown = [row for row in ranked if id(row["code"]) in _own] + others[:_LIMIT]
    return {
        "runs": sum(row["runs"] for row in ranked),
        "omitted_functions": len(others[_LIMIT:]),
        "omitted_runs": sum(row["runs"] for row in others[_LIMIT:]),
        "functions": [_summarize(row["code"]) for row in shown],
    }


def _write_result() -> None:
    if posix.getpid() != _PROCESS:  # a child of a fork
        return
    _signal.pthread_sigmask(_signal.SIG_BLOCK, [_signal.SIGINT])
    try:
        _krait.use_backend("quicken")
        data = marshal.dumps(_profile() if _TASK == "report" else _script_operations())
        with open(f"{_FOLDER}/result", "wb") as file:
            file.write(data)
    finally:
        _signal.signal(_signal.SIGINT, _signal.SIG_IGN)
        _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_signal.SIGINT])


def _exit_with_result(status: int) -> NoReturn:
    try:
        _write_result()
    finally:
        _exit(status)


sys.addaudithook(_adopt)
if _TASK != "step":
    atexit.register(_write_result)  # the first, so it runs last
    vars(os)["_exit"] = vars(posix)["_exit"] = _exit_with_result

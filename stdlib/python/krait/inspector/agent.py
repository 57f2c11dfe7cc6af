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
from builtins import callable, id  # noqa: UP029

import _krait

from krait.inspector import ownership

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any, NoReturn

_TASK = sys._xoptions["inspect_task"]
_FOLDER = sys._xoptions["inspect_folder"]
_PROCESS = posix.getpid()
_BACKEND = f"{sys.base_prefix}/lib/krait/plugins/recorder.so" if _TASK == "step" else "quicken"
_exit = posix._exit

# The program's own code, by identity.
_own: dict[int, CodeType] = {}


def _adopt(event: str, arguments: tuple[Any, ...]) -> None:
    """Pinning has `quicken` translate code at once, so that even its first run counts."""
    if event != "exec" or id(arguments[0]) in _own:
        return
    if not ownership.is_own(arguments[0].co_filename):
        return
    codes = ownership.walk(arguments[0])
    for code in codes:
        _own[id(code)] = code
        _krait.pin(_BACKEND, code)
    if _TASK == "step" and posix.getpid() == _PROCESS:
        with open(f"{_FOLDER}/codes", "ab") as file:
            marshal.dump([(id(code), code) for code in codes], file)


def _script_operations() -> object:
    _krait.use_backend("quicken")
    codes = [code for code in _own.values() if code.co_filename == ownership.SCRIPT]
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


def _write_result(gather: Callable[[], Any]) -> None:
    if posix.getpid() != _PROCESS:  # a child of a fork
        return
    _signal.pthread_sigmask(_signal.SIG_BLOCK, [_signal.SIGINT])
    try:
        data = marshal.dumps(gather())
        with open(f"{_FOLDER}/result", "wb") as file:
            file.write(data)
    finally:
        _signal.signal(_signal.SIGINT, _signal.SIG_IGN)
        _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_signal.SIGINT])


def _write_result_at_exit(gather: Callable[[], Any]) -> None:
    def exit_with_result(status: int) -> NoReturn:
        try:
            _write_result(gather)
        finally:
            _exit(status)

    atexit.register(_write_result, gather)  # the first, so it runs last
    vars(os)["_exit"] = vars(posix)["_exit"] = exit_with_result


if _TASK == "report":
    from krait.inspector import profiling

    profiling.install()
    _write_result_at_exit(profiling.gather)
else:
    sys.addaudithook(_adopt)
    if _TASK == "code":
        _write_result_at_exit(_script_operations)

# `multiprocessing` passes these on, and a child with an agent would overwrite the findings.
for _name in [*sys._xoptions]:
    if _name.startswith("inspect_") or _name in ("presite", "sites", "steady_runs"):
        del sys._xoptions[_name]

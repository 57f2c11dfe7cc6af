"""Look at the running Krait, and change its backend."""

# The inspector has this package imported ahead of a program, so it loads as little as it can.
import _krait
from _krait import backends, stats

TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import PathLike
    from types import CodeType
    from typing import Any, TextIO

__all__ = [
    "backends",
    "current_backend",
    "disassemble",
    "operations",
    "plugins",
    "stats",
    "use_backend",
]


def _code_of(function: object) -> CodeType:
    for attribute in ("__func__", "__code__", "gi_code", "cr_code", "ag_code"):
        function = getattr(function, attribute, function)
    code_type = type(_code_of.__code__)
    if not isinstance(function, code_type):
        raise TypeError(f"expected a function written in Python, not {type(function).__name__}")
    return function


def current_backend(function: object = None) -> str:
    """Return the name of the backend that is chosen: in general, or for this function."""
    return _krait.current_backend() if function is None else _krait.backend_for(_code_of(function))


def use_backend(name: str | PathLike[str] | None, function: object = None) -> None:
    """Have this backend run the program from now on, in all threads, frames and generators.

    `name` is one of `backends()`, or a plugin's file. With a function, pin just that to the
    backend, whatever is chosen for the rest; a name of None then unpins it.
    """
    if function is None:
        if name is None:
            raise TypeError("use_backend() needs a backend's name, unless it unpins a function")
        _krait.use_backend(name)
    elif name is None:
        _krait.unpin(_code_of(function))
    else:
        _krait.pin(name, _code_of(function))


def plugins() -> list[dict[str, Any]]:
    """Return the name, version, services and file of each plugin that is loaded, oldest first."""
    keys = ("name", "version", "services", "file")
    return [dict(zip(keys, plugin, strict=True)) for plugin in _krait.plugins()]


def operations(function: object) -> list[dict[str, Any]] | None:
    """Return a dict for each operation that the function's backend has made of it; or None."""
    return _krait.operations(_code_of(function))


def disassemble(function: object, *, file: TextIO | None = None) -> None:
    """Print the function as its backend runs it now: compiled, specialized, or as bytecode."""
    from krait import compiled_listing, listing

    code = _code_of(function)
    rows = _krait.operations(code)
    if rows and "machine_code" in rows[0]:
        lines = compiled_listing.lay_out(code, rows)
    else:
        lines = listing.lay_out(
            listing.portable(code) if rows is None else listing.quickened(code, rows)
        )
    form = "portable bytecode" if rows is None else f"operations of {_krait.backend_for(code)}"
    print(f"{code.co_qualname}: {form}", *lines, sep="\n", file=file)

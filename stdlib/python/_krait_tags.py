"""Tells `packaging`, and so pip, that Krait takes two kinds of wheel: its own, and CPython's.

The importer calls `widen` for each copy of `packaging.tags`. That module has no setting for this:
it chooses one kind by `sys.implementation.name`. The kind that it chose stays first, since a build
backend names its wheel after the first tag.
"""

import functools
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any

OWN_INTERPRETER = "krait314"
OWN_ABI = "krait_314_x86_64_linux_gnu"


def loads_extensions() -> bool:
    return os.path.exists(f"{sys.base_prefix}/lib/krait/plugins/cpython_abi.so")


def widen(tags: Any) -> None:
    generic_tags = getattr(tags, "generic_tags", None)
    cpython_tags = getattr(tags, "cpython_tags", None)
    if generic_tags is None or cpython_tags is None or hasattr(generic_tags, "__wrapped__"):
        return

    # Whoever asks about another interpreter, or names the ABIs, gets the usual answer.
    @functools.wraps(generic_tags)
    def own_tags_first(
        interpreter: str | None = None,
        abis: Iterable[str] | None = None,
        platforms: Iterable[str] | None = None,
        **options: bool,
    ) -> Iterator[Any]:
        platforms = platforms and list(platforms)
        yield from generic_tags(interpreter, abis, platforms, **options)
        if (interpreter or OWN_INTERPRETER) == OWN_INTERPRETER and abis is None:
            yield from cpython_tags(None, None, platforms, **options)

    @functools.wraps(cpython_tags)
    def own_tags_last(
        python_version: tuple[int, ...] | None = None,
        abis: Iterable[str] | None = None,
        platforms: Iterable[str] | None = None,
        **options: bool,
    ) -> Iterator[Any]:
        platforms = platforms and list(platforms)
        yield from cpython_tags(python_version, abis, platforms, **options)
        if not python_version and abis is None:
            yield from generic_tags(OWN_INTERPRETER, [OWN_ABI], platforms, **options)

    if sys.implementation.name == "cpython":
        tags.cpython_tags = own_tags_last
    elif loads_extensions():
        tags.generic_tags = own_tags_first

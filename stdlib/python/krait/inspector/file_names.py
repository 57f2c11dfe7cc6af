"""Short names for files, no two of them alike."""

import os
from collections import Counter
from collections.abc import Iterable


def _natural_length(path: str, home: str) -> int:
    """In parts: from the program's folder, or else from the top of its package."""
    if path.startswith(home) and "/site-packages/" not in path[len(home) - 1 :]:
        return path[len(home) :].count("/") + 1
    length = 1
    folder = os.path.dirname(path)
    while folder.strip("/") and os.path.exists(f"{folder}/__init__.py"):
        length += 1
        folder = os.path.dirname(folder)
    return length


def distinct_names(paths: Iterable[str], program: str) -> dict[str, str]:
    """Of two that clash, one in the program's folder keeps its name."""
    home = os.path.dirname(os.path.realpath(program)) + "/"
    lengths = {path: _natural_length(path, home) for path in set(paths)}
    while True:
        names = {path: "/".join(path.split("/")[-length:]) for path, length in lengths.items()}
        counts = Counter(names.values())
        clashing = [path for path, name in names.items() if counts[name] > 1 and name != path]
        if not clashing:
            return names
        for path in [path for path in clashing if not path.startswith(home)] or clashing:
            lengths[path] += 1

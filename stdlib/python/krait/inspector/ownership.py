"""Which code is the program's own. Part of the agent, so it imports as little."""

import os
import sys
from builtins import isinstance, len  # noqa: UP029

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

SCRIPT = sys.argv[0]
_HOME = os.path.dirname(os.path.realpath(SCRIPT)) + "/"
_LIBRARY = sys.base_prefix + "/lib/"


def is_own(file: str) -> bool:
    """Whether it is the script, or a module below its folder."""
    if file == SCRIPT:
        return True
    if file.startswith(_LIBRARY) or "/site-packages/" in file[len(_HOME) - 1 :]:
        return False
    return file.startswith(_HOME)


def walk(code: CodeType) -> list[CodeType]:
    inner = [each for each in code.co_consts if isinstance(each, code.__class__)]
    return [code, *(deeper for each in inner for deeper in walk(each))]

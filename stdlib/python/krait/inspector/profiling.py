"""The agent's work for `report`: it samples the program, and gathers what the backends noted.

The launcher starts on `switch`, which counts nothing, so start-up leaves no trace in the findings.
"""

import gc
import os
import sys
from builtins import (  # noqa: UP029
    BaseException,
    enumerate,
    getattr,
    id,
    isinstance,
    len,
    list,
    range,
    reversed,
    sorted,
    str,
    sum,
    type,
)

import _krait
import _krait_sampler  # type: ignore[import-not-found]

from krait.inspector import ownership

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    # Parent, code, position, tier, seconds running, seconds waiting. The first is the root.
    Node = tuple[int, CodeType, int, str, float, float]

_LIMIT = int(sys._xoptions["inspect_limit"])
_USERS_CHOICE = sys._xoptions["inspect_eval"]  # the variable KRAIT_EVAL, or empty
_BACKEND = _USERS_CHOICE if "/" in _USERS_CHOICE else sys._xoptions["inspect_backend"]
_INSPECTOR = __file__.rpartition("/")[0] + "/"
_COMPILER_TABLES = ("compilations", "inlined", "exits")
# In choosing which library functions to show, for the time that each spends in its callees.
_WEIGHT_OF_CALLEES = 1 / 8
_LONGEST_MESSAGE = 2000

_site = sys.modules["site"]
_run_site = _site.main
_start_up = sys.modules["_krait_startup"].start.__code__
_print_exception = sys.excepthook
_FunctionType = type(_run_site)

# The backends' tables and operations, if an exception has ended the program.
_early_notes: tuple[dict[str, Any], dict[int, Any]] | None = None


def install() -> None:
    _krait.use_backend(_BACKEND)  # it may refuse its options, and should before any hook is set
    _krait.use_backend("switch")
    os.environ.pop("KRAIT_EVAL", None)  # `--eval` has set it, and child processes would follow
    if _USERS_CHOICE:
        os.environ["KRAIT_EVAL"] = _USERS_CHOICE
    vars(_site)["main"] = _run_site_and_start  # the last step of start-up
    vars(sys)["excepthook"] = vars(sys)["__excepthook__"] = excepthook


def _run_site_and_start() -> None:
    vars(_site)["main"] = _run_site
    _run_site()
    _krait.use_backend(_BACKEND)
    _krait_sampler.start()


def excepthook(*arguments: Any) -> None:
    """Reads the counts before the traceback adds to them. Samples under this frame are dropped."""
    global _early_notes
    try:
        if sys._getframe().f_back is None:
            chosen = _krait.current_backend()
            tables = _read_tables()
            codes = [row["code"] for row in tables["code"]]
            _early_notes = tables, {id(code): _krait.operations(code) for code in codes}
            _krait.use_backend(chosen)
    finally:
        _print_exception(*arguments)


def _read_tables() -> dict[str, Any]:
    """Leaves `quicken` chosen, so that `operations` asks it."""
    tables: dict[str, Any] = {"code": []} | _krait.stats()
    _krait.use_backend("quicken")
    tables["code"] = [row for row in tables["code"] if not _is_foreign(row["code"])]
    return tables


def _is_foreign(code: CodeType) -> bool:
    """Whether it is the inspector's, or what is left of start-up when sampling begins."""
    return code.co_filename.startswith(_INSPECTOR) or code is _start_up


def _without_foreign_code(nodes: list[Node]) -> list[Node]:
    kept = nodes[:1]
    numbers = {0: 0}
    for number, (parent, code, position, tier, running, waiting) in enumerate(nodes):
        if number != 0 and parent in numbers and not _is_foreign(code):
            numbers[number] = len(kept)
            kept.append((numbers[parent], code, position, tier, running, waiting))
    return kept


def _weigh(nodes: list[Node]) -> dict[int, float]:
    """By the identity of the code."""
    weights: dict[int, float] = {}
    in_callees = [0.0] * len(nodes)
    for number in reversed(range(1, len(nodes))):
        parent, code, _, _, running, waiting = nodes[number]
        in_callees[parent] += in_callees[number] + running + waiting
        weight = running + waiting + _WEIGHT_OF_CALLEES * in_callees[number]
        weights[id(code)] = weights.get(id(code), 0) + weight
    return weights


def _is_generated(code: CodeType) -> bool:
    return code.co_filename.startswith("<") and not code.co_filename.startswith("<frozen ")


def _name_generated_code(codes: list[CodeType]) -> dict[int, tuple[str, bool]]:
    """A dataclass's `__init__` and the like have their class's name only in their function.

    Returns that name, and whether the function's module is the program's own.
    """
    wanted = {id(code) for code in codes if _is_generated(code)}
    names: dict[int, tuple[str, bool]] = {}
    for function in gc.get_objects() if wanted else ():
        if type(function) is not _FunctionType:
            continue
        wrapped = function.__dict__.get("__wrapped__")
        inner = wrapped if type(wrapped) is _FunctionType else function
        if id(inner.__code__) in wanted and (inner is wrapped or id(inner.__code__) not in names):
            file = inner.__globals__.get("__file__")
            is_own = isinstance(file, str) and ownership.is_own(file)
            names[id(inner.__code__)] = function.__qualname__, is_own
    return names


def _summarize(spans: list[Any], operations: list[dict[str, Any]]) -> dict[str, Any]:
    """The runs of each line, and the sites that can adapt and have run."""
    heat: dict[int, int] = {}
    sites = []
    for row in operations:
        span = spans[row["offset"] >> 1]
        if not row.get("runs") or not span[0]:
            continue
        heat[span[0]] = heat.get(span[0], 0) + row["runs"]
        if "hits" in row:
            del row["operands"], row["results"], row["target"]
            row["span"] = span
            sites.append(row)
    return {"heat": heat, "sites": sites}


def _describe_exception() -> dict[str, Any] | None:
    """The one that left the script, if any did."""
    error = getattr(sys, "last_exc", None)
    traceback = error.__traceback__ if isinstance(error, BaseException) else None
    if traceback is None or traceback.tb_frame.f_back is not None:
        return None
    frames = []
    while traceback is not None:
        code = traceback.tb_frame.f_code
        frames.append((code.co_filename, traceback.tb_lineno, code.co_qualname))
        traceback = traceback.tb_next
    try:
        message = "".join([*str(error)[:_LONGEST_MESSAGE]])  # a plain str, for marshal
    except BaseException:
        message = "<exception str() failed>"
    places = [frame for frame in frames if ownership.is_own(frame[0])] or frames
    file, line, function = places[-1]
    kind = type(error).__qualname__
    return {"type": kind, "message": message, "file": file, "line": line, "function": function}


def _own_files() -> list[str]:
    modules = [each for each in list(sys.modules.values()) if type(each) is type(sys)]
    files = [module.__dict__.get("__file__") for module in modules]
    sources = [file for file in files if type(file) is str and file.endswith(".py")]
    return [ownership.SCRIPT, *(file for file in sources if ownership.is_own(file))]


def gather() -> dict[str, Any]:
    sample_count, nodes = _krait_sampler.stop()
    nodes = _without_foreign_code(nodes)
    tables, early_operations = _early_notes or (_read_tables(), None)
    runs = {id(row["code"]): row["runs"] for row in tables["code"]}
    weights = _weigh(nodes)
    known = {id(code): code for _, code, *_ in nodes[1:]}
    known |= {id(row["code"]): row["code"] for row in tables["code"]}
    codes = sorted(known.values(), key=lambda c: (-weights.get(id(c), 0), -runs.get(id(c), 0)))
    generated = _name_generated_code(codes)

    functions = []
    spans: dict[int, list[Any]] = {}
    library_count = 0
    for code in codes:
        usual = code.co_qualname, ownership.is_own(code.co_filename)
        name, is_own = generated.get(id(code), usual)
        library_count += not is_own
        function = {
            "name": name,
            "code_name": code.co_qualname,
            "file": code.co_filename,
            "line": code.co_firstlineno,
            "is_own": is_own,
            "is_generated": _is_generated(code),
            "is_shown": is_own or library_count <= _LIMIT,
            "runs": runs.get(id(code), 0),
        }
        if function["is_shown"] or id(code) in weights:
            spans[id(code)] = [*code.co_positions()]
        if function["is_shown"]:
            is_early = early_operations is not None
            rows = (early_operations or {}).get(id(code)) if is_early else _krait.operations(code)
            function |= _summarize(spans[id(code)], rows or []) | {"names": code.co_names}
        functions.append(function)

    numbers = {id(code): number for number, code in enumerate(codes)}
    return {
        "samples": sample_count,
        "unrecorded_seconds": nodes[0][4],
        "runs": sum(runs.values()),
        "functions": functions,
        "nodes": [
            (parent - 1, numbers[id(code)], spans[id(code)][at], code.co_code[2 * at], *rest)
            for parent, code, at, *rest in nodes[1:]
        ],
        "own_files": _own_files(),
        "exception": _describe_exception(),
    } | {
        name: [row for row in tables.get(name, ()) if not row["file"].startswith(_INSPECTOR)]
        for name in _COMPILER_TABLES
    }

"""Says where this process's threads and tasks are, when `_remote_debugging` asks from another.

It runs in the midst of the program, so it imports nothing and gives only plain values.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    type Place = tuple[str, int, str]
    type Frames = dict[int, FrameType]


def _place(frame: FrameType) -> Place:
    return frame.f_code.co_filename, frame.f_lineno or 0, frame.f_code.co_qualname


def _callers(frame: FrameType | None) -> list[FrameType]:
    frames = []
    while frame is not None:
        frames.append(frame)
        frame = frame.f_back
    return frames


def _system_identity(identity: int | None) -> int:
    """The number by which the system's tools know a thread."""
    known = getattr(sys.modules.get("threading"), "_active", {})
    if identity in known:
        return int(known[identity].native_id or 0)
    if identity == sys.modules["_thread"].get_ident():
        return int(sys.modules["_thread"].get_native_id())
    return identity or 0


def _stack_of(task: Any, innermost: Frames) -> list[Place]:
    """Innermost first. Only a suspended coroutine says what it awaits."""
    coroutine = task.get_coro()
    if getattr(coroutine, "cr_running", False):
        for frames in map(_callers, innermost.values()):
            if coroutine.cr_frame in frames:
                return [_place(each) for each in frames[: frames.index(coroutine.cr_frame) + 1]]
    stack = []
    while frame := getattr(coroutine, "cr_frame", None) or getattr(coroutine, "gi_frame", None):
        stack.append(_place(frame))
        coroutine = getattr(coroutine, "cr_await", None) or getattr(coroutine, "gi_yieldfrom", None)
    return stack[::-1]


def _tasks(innermost: Frames) -> list[tuple[object, ...]]:
    """For each: its thread, identity, name and stack, whether it is running, and who awaits it."""
    module = sys.modules.get("_asyncio")
    return [
        (
            _system_identity(getattr(task.get_loop(), "_thread_id", None)),
            id(task),
            str(task.get_name()),
            _stack_of(task, innermost),
            bool(getattr(task.get_coro(), "cr_running", False)),
            [id(waiter) for waiter in task._asyncio_awaited_by or ()],
        )
        for task in (module._list_tasks() if module else ())
        if not task.done()
    ]


def answer(question: str) -> object:
    innermost = sys._current_frames()
    own = sys.modules["_thread"].get_ident()
    if interrupted := innermost.pop(own).f_back:
        innermost[own] = interrupted
    if question == "tasks":
        return _tasks(innermost)
    return [
        (_system_identity(identity), [_place(each) for each in _callers(frame)])
        for identity, frame in innermost.items()
    ]

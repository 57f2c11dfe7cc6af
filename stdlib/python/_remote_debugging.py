"""Where the threads and tasks of another Krait process are. `-m asyncio ps` is built on this."""

from typing import Any, NamedTuple

PROCESS_VM_READV_SUPPORTED = 1


class FrameInfo(NamedTuple):
    filename: str
    lineno: int
    funcname: str


class ThreadInfo(NamedTuple):
    thread_id: int
    frame_info: list[FrameInfo]


class CoroInfo(NamedTuple):
    call_stack: list[FrameInfo]
    task_name: int  # the task's identity, despite the name


class TaskInfo(NamedTuple):
    task_id: int
    task_name: str
    coroutine_stack: list[CoroInfo]
    awaited_by: list[CoroInfo]


class AwaitedInfo(NamedTuple):
    thread_id: int
    awaited_by: list[TaskInfo]


class _Task(NamedTuple):
    thread: int
    identity: int
    name: str
    stack: list[tuple[str, int, str]]
    is_running: bool
    waiters: list[int]

    def coroutine(self) -> CoroInfo:
        return CoroInfo([FrameInfo(*place) for place in self.stack], self.identity)


class RemoteUnwinder:
    def __init__(
        self,
        pid: int,
        *,
        all_threads: bool = False,
        only_active_thread: bool = False,
        debug: bool = False,
    ) -> None:
        if all_threads and only_active_thread:
            raise ValueError("all_threads and only_active_thread cannot both be True")
        self._pid = pid
        self._all_threads = all_threads
        self._ask(None)

    def _ask(self, question: str | None) -> Any:
        from _krait_mailbox import Mailbox

        try:
            with Mailbox(self._pid) as mailbox:
                return question and mailbox.ask(question)
        except ProcessLookupError as error:
            raise RuntimeError(error.strerror) from error  # which `-m asyncio` shows plainly

    def _tasks(self) -> dict[int, _Task]:
        return {task.identity: task for task in map(_Task._make, self._ask("tasks"))}

    @staticmethod
    def _describe(task: _Task, tasks: dict[int, _Task]) -> TaskInfo:
        waiters = [tasks[each].coroutine() for each in task.waiters if each in tasks]
        return TaskInfo(task.identity, task.name, [task.coroutine()], waiters)

    def get_stack_trace(self) -> list[ThreadInfo]:
        """The main thread's frames, innermost first; or those of all threads."""
        return [
            ThreadInfo(thread, [FrameInfo(*place) for place in stack])
            for thread, stack in self._ask("threads")
            if self._all_threads or thread == self._pid
        ]

    def get_all_awaited_by(self) -> list[AwaitedInfo]:
        """Each thread's unfinished tasks. Those of loops that are not running have the thread 0."""
        tasks = self._tasks()
        threads: dict[int, list[TaskInfo]] = {}
        for task in tasks.values():
            threads.setdefault(task.thread, []).append(self._describe(task, tasks))
        threads[0] = threads.pop(0, [])
        return [AwaitedInfo(*each) for each in threads.items()]

    def get_async_stack_trace(self) -> list[AwaitedInfo]:
        """Each running task, followed by all that wait for it."""
        tasks = self._tasks()
        traces = []
        for running in (task for task in tasks.values() if task.is_running):
            chain = [running.identity]
            for identity in chain:
                chain += (tasks.keys() & tasks[identity].waiters) - set(chain)
            described = [self._describe(tasks[each], tasks) for each in chain]
            traces.append(AwaitedInfo(running.thread, described))
        return traces

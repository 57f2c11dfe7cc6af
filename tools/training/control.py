"""Jobs that call, raise, yield, wait and make classes."""

import asyncio
import contextlib
import dataclasses
import functools
import gc
import inspect
import os
import sys
import tempfile
import threading
import weakref
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sized
from types import FrameType
from typing import Any
from unittest import mock


def passed_on(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **keywords)

    return wrapper


class Account:
    def __init__(self, owner: str, *, balance: int = 0) -> None:
        self.owner = owner
        self.balance = balance
        self.history = [self]

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)

    @passed_on
    def withdraw(self, amount: int, *, reason: str = "") -> None:
        if amount > self.balance:
            raise ValueError(f"{self.owner} cannot pay for {reason}")
        self.balance -= amount

    @contextlib.contextmanager
    def opened(self) -> Iterator[int]:
        yield self.balance


class Savings(Account):
    def __new__(cls, *arguments: Any, **keywords: Any) -> Any:
        return super().__new__(cls)


@functools.lru_cache(maxsize=50)
def fee(kind: type, amount: int) -> int:
    return amount // 10 if issubclass(kind, Savings) else 0


def keep_accounts() -> None:
    lock = threading.Lock()
    known: weakref.WeakValueDictionary[int, Account] = weakref.WeakValueDictionary()
    for number in range(12000):
        account = known[number] = (Savings if number % 2 else Account)("Owner", balance=number % 9)
        with lock, account.opened():
            try:
                kind: type = type(account)
                account.withdraw(fee(kind, number % 40) + 1, reason="rent")
            except ValueError as error:
                str(error)
        if not isinstance(account, Mapping | Sized) and not hasattr(account, "limit"):
            setattr(account, "limit", getattr(account, "balance", None))  # noqa: B010
        vars(account).get("owner")
    gc.collect()


def make_classes() -> None:
    for number in range(40):
        made = dataclasses.make_dataclass(f"Made{number}", ["first", ("second", int, 0)])
        inspect.signature(made).bind(1)
        inspect.getmembers_static(made)
        mock.MagicMock(spec=made).first = number


async def count_up(stop: int) -> AsyncIterator[int]:
    for number in range(stop):
        if number % 10 == 0:
            await asyncio.sleep(0)
        yield number


async def relay(queue: asyncio.Queue[int]) -> None:
    async for number in count_up(100):
        await queue.put(number)
        await queue.get()


async def relay_many() -> None:
    async with asyncio.TaskGroup() as group:
        for _ in range(300):
            group.create_task(relay(asyncio.Queue()))


def use_files() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(300):
            path = os.path.join(folder, f"note{number % 30}.txt")
            with open(path, "a+", encoding="utf-8") as file:
                print(*range(50), sep="\n", file=file)
                file.seek(0)
                sum(len(line) for line in file)
            os.stat(path)


def trace_calls() -> None:
    def tracer(frame: FrameType, event: str, argument: object) -> Any:
        lines.add((frame.f_code.co_name, frame.f_lineno))
        return tracer

    lines: set[tuple[str, int]] = set()
    sys.settrace(tracer)
    for _ in range(60):
        inspect.signature(Account.withdraw).bind(None, 1, reason="rent")
    sys.settrace(None)


JOBS = [keep_accounts, make_classes, lambda: asyncio.run(relay_many()), use_files, trace_calls]

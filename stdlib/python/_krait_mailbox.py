"""Sends requests to another Krait process. The runtime's sys/remote.cpp is the other side."""

import ast
import contextlib
import errno
import fcntl
import os
import signal
import struct
import time
from typing import Any, NamedTuple, Self

_MARK = b"Krait mailbox 1\0"
_LONGEST_REQUEST = 4096
_PATIENCE_SECONDS = 10
_SECONDS_BETWEEN_LOOKS = 0.01


class _Header(NamedTuple):
    """The words that follow the mark. The request follows them."""

    address: int
    doorbell: int
    can_be_woken: int
    request_size: int
    taken: int
    answered: int
    answer: int
    answer_size: int


_WORDS = struct.Struct(f"{len(_Header._fields)}Q")
_REQUEST_SIZE_OFFSET = len(_MARK) + 8 * _Header._fields.index("request_size")


class Mailbox:
    """Opening another process's memory takes the right to trace it."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        try:
            regions = self._runtime_data()
            self.memory = open(f"/proc/{pid}/mem", "r+b", buffering=0)
        except FileNotFoundError:
            raise self._absence() from None
        try:
            self.address = self._find(regions)
            fcntl.flock(self.memory, fcntl.LOCK_EX)  # one sender at a time
        except BaseException:
            self.memory.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.memory.close()

    def _absence(self) -> ProcessLookupError:
        return ProcessLookupError(errno.ESRCH, f"No such process: {self.pid}")

    def _runtime_data(self) -> list[range]:
        regions = []
        with open(f"/proc/{self.pid}/maps", "rb") as mappings:
            for line in mappings:
                span, rights, *_ = line.split()
                path = line.rstrip().removesuffix(b" (deleted)")
                if rights.startswith(b"rw") and path.endswith(b"/runtime.so"):
                    start, end = span.split(b"-")
                    regions.append(range(int(start, 16), int(end, 16)))
        if not regions:
            raise RuntimeError(f"process {self.pid} is not running Krait")
        return regions

    def _find(self, regions: list[range]) -> int:
        for region in regions:
            data = self._read(region.start, len(region))
            offset = -1
            while (offset := data.find(_MARK, offset + 1)) >= 0:
                header = self._header_at(region.start + offset)
                if header.address != region.start + offset:
                    continue
                if not header.doorbell:
                    raise RuntimeError(f"Remote debugging is not enabled in process {self.pid}")
                return header.address
        raise RuntimeError(
            f"process {self.pid} is still starting, or runs another release of Krait"
        )

    def _read(self, address: int, size: int) -> bytes:
        data = os.pread(self.memory.fileno(), size, address)
        if len(data) < size:
            raise self._absence()
        return data

    def _write(self, address: int, data: bytes) -> None:
        if os.pwrite(self.memory.fileno(), data, address) < len(data):
            raise self._absence()

    def _header_at(self, address: int) -> _Header:
        return _Header(*_WORDS.unpack(self._read(address + len(_MARK), _WORDS.size)))

    def _header(self) -> _Header:
        return self._header_at(self.address)

    def _set_request_size(self, size: int) -> None:
        self._write(self.address + _REQUEST_SIZE_OFFSET, struct.pack("Q", size))

    def _wait_until_taken(self, seconds: float) -> bool:
        """A signal may come just before the process starts to wait, so it is sent again."""
        deadline = time.monotonic() + seconds
        while (header := self._header()).request_size:
            if time.monotonic() > deadline:
                return False
            if header.can_be_woken:
                os.kill(self.pid, signal.SIGURG)
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        return True

    def _silence(self) -> RuntimeError:
        return RuntimeError(
            f"process {self.pid} does not answer: it is stopped, or busy in native code"
        )

    def post(self, request: bytes) -> int:
        """Returns the request's number."""
        if len(request) > _LONGEST_REQUEST:
            raise ValueError("Script path is too long")
        if not self._wait_until_taken(_PATIENCE_SECONDS):
            raise self._silence()
        header = self._header()
        self._write(self.address + len(_MARK) + _WORDS.size, request)
        self._set_request_size(len(request))
        self._write(header.doorbell, b"\1")
        with contextlib.suppress(ProcessLookupError):  # a script may end the process
            self._wait_until_taken(10 * _SECONDS_BETWEEN_LOOKS)
        return header.taken + 1

    def ask(self, question: str) -> Any:
        number = self.post(b"?" + question.encode())
        if not self._wait_until_taken(_PATIENCE_SECONDS):
            self._set_request_size(0)
            raise self._silence()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while (header := self._header()).answered != number:
            if time.monotonic() > deadline:
                raise self._silence()
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        header = self._header()  # the answer's place was perhaps read before it was written
        # The other process may have fewer rights than this one, so its answer is only ever data.
        return ast.literal_eval(self._read(header.answer, header.answer_size).decode("ascii"))


def send_script(pid: int, path: bytes) -> None:
    open(path, "rb").close()  # the other process could only print such an error
    with Mailbox(pid) as mailbox:
        mailbox.post(b"!" + os.path.abspath(path))

"""Runs on Krait. Each target gives bytes to one of its parsers, and checks what can be checked."""

import _csv
import codecs
import io
import json
import marshal
import pickle
import re
import signal
import struct
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

Target = Callable[[bytes], None]

CODECS = """utf-8 utf-16 utf-32 utf-7 latin-1 ascii cp1252 unicode-escape raw-unicode-escape
utf-16-be shift_jis euc_kr gb18030 big5hkscs iso2022_jp_2 hz euc_jis_2004""".split()
HANDLERS = "strict replace ignore backslashreplace surrogateescape surrogatepass".split()
VALUES = (0, -255, 10**30, 1.5, -0.0, 1e300, float("nan"), 2 - 3j, "é€", b"ab", None, [1])
LONG_NUMBER = re.compile(r"\d{6}")  # a width or a count that would only use up memory


def text_of(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def fuzz_source(data: bytes) -> None:
    with suppress(SyntaxError, ValueError):
        code = compile(data, "fuzz", "exec")
        assert marshal.loads(marshal.dumps(code)).co_code == code.co_code


def fuzz_marshal(data: bytes) -> None:
    with suppress(EOFError, ValueError, TypeError):
        value = marshal.loads(data)
        marshal.dumps(value)


class PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        """Input must not be able to call anything that reaches outside the process."""
        return {"set": set, "complex": complex, "list": list}.get(name, Exception)


def fuzz_pickle(data: bytes) -> None:
    with suppress(Exception):
        pickle.dumps(PlainUnpickler(io.BytesIO(data)).load())


def fuzz_json(data: bytes) -> None:
    try:
        text = json.dumps(json.loads(text_of(data)))
    except ValueError:
        return
    assert json.dumps(json.loads(text)) == text or "\\ud" in text


def fuzz_sre(data: bytes) -> None:
    source, _, subject = text_of(data).partition("\n")
    with suppress(re.error, ValueError, OverflowError, IndexError):
        pattern = re.compile(source)
        for match in pattern.finditer(subject):
            assert 0 <= match.start() <= match.end() <= len(subject)
            match.groups()
        pattern.sub(subject[:8], subject)


def fuzz_struct(data: bytes) -> None:
    layout, _, packed = data.partition(b"\n")
    with suppress(struct.error, ValueError, OverflowError):
        size = struct.calcsize(layout)
        if size < 1 << 16 and not LONG_NUMBER.search(text_of(layout)):
            values = struct.unpack(layout, packed.ljust(size)[:size])
            assert len(struct.pack(layout, *values)) == size


def fuzz_csv(data: bytes) -> None:
    bits, text = int.from_bytes(data[:1]), text_of(data[1:])
    with suppress(_csv.Error, ValueError):
        dialect: dict[str, Any] = {
            "quoting": bits % 6,
            "strict": bits & 8,
            "escapechar": "\\" if bits & 16 else None,
        }
        rows = list(_csv.reader(text.splitlines(keepends=True), **dialect))
        _csv.writer(io.StringIO(), **dialect).writerows(rows)


def fuzz_codecs(data: bytes) -> None:
    choice, data = int.from_bytes(data[:2]), data[2:]
    codec, handler = CODECS[choice % len(CODECS)], HANDLERS[(choice >> 8) % len(HANDLERS)]
    with suppress(UnicodeError):
        text_of(data).encode(codec, handler)
    with suppress(UnicodeError):
        data.decode(codec, handler).encode(codec, handler)
    with suppress(UnicodeError):
        decoder = codecs.getincrementaldecoder(codec)(handler)
        for start in range(0, len(data), 3):
            decoder.decode(data[start : start + 3], final=start + 3 >= len(data))


def fuzz_format(data: bytes) -> None:
    if LONG_NUMBER.search(text := text_of(data)):
        return
    for value in VALUES:
        for attempt in (format, lambda x, t: t.format(x, x, a=x), lambda x, t: t % (x,)):
            with suppress(ValueError, TypeError, LookupError, AttributeError, OverflowError):
                attempt(value, text)
        with suppress(ValueError, TypeError, OverflowError):
            _ = data % (value,)


def give_up(*_: object) -> None:
    raise TimeoutError


def prepare(name: str) -> Target:
    """Input may rightly be too deep, too large, or too slow to match."""
    target: Target = globals()[f"fuzz_{name}"]
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGVTALRM, give_up)

    def run(data: bytes) -> None:
        with suppress(RecursionError, MemoryError, TimeoutError):
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, 2)
                target(data)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    return run

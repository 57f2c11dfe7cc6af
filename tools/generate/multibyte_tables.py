"""Generates the tables of `_multibytecodec`, by asking this Python's codecs about each code.

Usage: multibyte_tables.py OUTPUT.cpp. The tables go to OUTPUT.bin, which that source embeds.
stdlib/_multibytecodec/tables.h describes their format.
"""

from __future__ import annotations

import codecs
import sys
from array import array
from collections.abc import Callable, Iterable
from pathlib import Path

REGIONS = {
    "cn": "gb2312 gbk gb18030 hz",
    "hk": "big5hkscs",
    "jp": "shift_jis cp932 euc_jp shift_jis_2004 euc_jis_2004 euc_jisx0213 shift_jisx0213",
    "kr": "euc_kr johab cp949",
    "tw": "big5 cp950",
    "iso2022": "iso2022_kr iso2022_jp iso2022_jp_1 iso2022_jp_2 iso2022_jp_2004 iso2022_jp_3 "
    "iso2022_jp_ext",
}
SCHEMES = {"gb18030": "kGb18030", "euc_kr": "kEucKr", "hz": "kHz"}

PAIR, BRANCH, ILLEGAL, COMPUTED = (kind << 24 for kind in range(1, 5))
MAY_COMBINE = 1 << 24
DOUBLE_BYTE = 0x80

ESCAPE = b"\x1b"
TO_ASCII = ESCAPE + b"(B"
# No codec's table has a character outside the planes 0 and 2. A line feed separates the others.
PLANE_SIZE = 0x10000
CHARACTERS = [*range(0x0A), *range(0x0B, PLANE_SIZE), *range(2 * PLANE_SIZE, 3 * PLANE_SIZE)]
ALL_TEXT = "\n".join(map(chr, CHARACTERS))


class Words:
    """The output. Equal tables are stored once, and none lies at zero."""

    def __init__(self) -> None:
        self.data = bytearray(4)
        self.offsets: dict[bytes, int] = {}

    def add(self, values: Iterable[int]) -> int:
        table = array("I", values).tobytes()
        if table not in self.offsets:
            self.offsets[table] = len(self.data) // 4
            self.data += table
        return self.offsets[table]


class Survey:
    """Learns the tables of one codec."""

    def __init__(self, words: Words, name: str) -> None:
        self.words = words
        self.name = name
        self.decode = codecs.getdecoder(name)
        self.pairs: set[str] = set()

    def node(self, prefix: bytes) -> int:
        return self.words.add([self.entry(prefix + bytes((byte,))) for byte in range(256)])

    def entry(self, code: bytes) -> int:
        try:
            text = self.decode(code)[0]
        except UnicodeDecodeError as error:
            if not error.reason.startswith("incomplete"):
                return ILLEGAL | error.end - error.start
            if len(code) == 2 and self.name in ("gb18030", "euc_kr"):
                return COMPUTED
            # An escape sequence is no character, and the decoder reads those itself.
            return ILLEGAL | 1 if code[error.start :] == ESCAPE else BRANCH | self.node(code)
        if len(text) == 2:
            self.pairs.add(text)
            return PAIR | self.words.add(map(ord, text))
        return ord(text) if text else ILLEGAL | 1

    def accepts(self, code: bytes) -> bool:
        return self.decode(code, "replace")[0] == ""

    def character_sets(self, designation: bytes, flag: int, shift: bytes = b"") -> dict[int, int]:
        """The root node for each set that can be designated like this, by its mark."""
        escapes = {mark: ESCAPE + designation + bytes((mark,)) for mark in range(0x40, 0x5B)}
        return {
            mark | flag: self.node(escape + shift)
            for mark, escape in escapes.items()
            if self.accepts(escape)
        }

    def encoding(self, pack: Callable[[bytes], int]) -> tuple[int, int]:
        """The page directory and the pairs. Learn the decoding first, since that finds them."""
        entries = [0] * (3 * PLANE_SIZE)
        entries[0x0A] = 0x0A
        codes = ALL_TEXT.encode(self.name, "ignore").split(b"\n")
        assert len(codes) == len(CHARACTERS)
        for character, code in zip(CHARACTERS, codes):  # noqa: B905 (Python 3.9 has no `strict`)
            if 0 < len(code) and (self.name != "euc_kr" or len(code) <= 2):
                entries[character] = pack(code)
        if self.name == "gb18030":
            entries[PLANE_SIZE:] = [0] * (2 * PLANE_SIZE)
        pairs = []
        for pair in sorted(self.pairs):
            entries[ord(pair[0])] |= MAY_COMBINE
            pairs += [*map(ord, pair), pack(pair.encode(self.name))]
        pages = [self.words.add(entries[at : at + 256]) for at in range(0, len(entries), 256)]
        return self.words.add(pages), self.words.add([*pairs, 0])


def pack_bytes(code: bytes) -> int:
    return int.from_bytes(code, "big")


def pack_designated(code: bytes) -> int:
    """The mark and the bytes of one character, from its ISO 2022 form with all its escapes."""
    if len(code) == 1:
        return code[0]
    if code.endswith(b"\x0f"):
        return (ord("C") | DOUBLE_BYTE) << 16 | pack_bytes(code[-3:-1])
    code = code.removesuffix(TO_ASCII)
    if code.startswith(ESCAPE + b"$"):
        return (code[-3] | DOUBLE_BYTE) << 16 | pack_bytes(code[-2:])
    return code[-2] << 16 | code[-1]


def four_byte_characters() -> list[int]:
    """What GB 18030's four-byte codes mean, in their order, as far as the first plane goes."""
    digits, letters = range(0x30, 0x3A), range(0x81, 0xFF)
    codes = [(a, b, c, d) for a in letters[:4] for b in digits for c in letters for d in digits]
    return [*map(ord, b"".join(map(bytes, codes[:39420])).decode("gb18030"))]


def learn(words: Words, name: str) -> tuple[int, ...]:
    """The offsets of a codec's tables: decoding, encoding, pairs and extra."""
    survey = Survey(words, name)
    if not name.startswith("iso2022"):
        extra = words.add(four_byte_characters()) if name == "gb18030" else 0
        return survey.node(b""), *survey.encoding(pack_bytes), extra

    def directory(roots: dict[int, int]) -> int:
        return words.add(roots.get(mark, 0) for mark in range(256)) if roots else 0

    sets = survey.character_sets(b"(", 0) | survey.character_sets(b"$(", DOUBLE_BYTE)
    shifted = {}
    if survey.accepts(ESCAPE + b".A"):
        shifted = {mark: survey.node(b"\x1b.%c\x1bN" % mark) for mark in b"ABF"}
    return directory(sets), *survey.encoding(pack_designated), directory(shifted)


def main() -> None:
    source = Path(sys.argv[1]).resolve()
    binary = source.with_suffix(".bin")
    words = Words()
    tables: dict[str, tuple[int, ...]] = {}
    rows = []
    for region, names in REGIONS.items():
        for name in names.split():
            tables[name] = tables["gb2312"] if name == "hz" else learn(words, name)
            scheme = "kIso2022" if region == "iso2022" else SCHEMES.get(name, "kPlain")
            offsets = ", ".join(map(str, tables[name]))
            rows.append(f'    {{"{name}", "{region}", Scheme::{scheme}, {offsets}}},\n')
    binary.write_bytes(words.data)
    source.write_text(
        f"""// Generated by tools/generate/{Path(__file__).name}.
#include "tables.h"

asm(R"(
  .pushsection .rodata
  .balign 4
  .globl krait_multibyte_words
  .hidden krait_multibyte_words
krait_multibyte_words:
  .incbin "{binary}"
  .popsection
)");

namespace krait::multibyte {{

const Codec kCodecs[] = {{
{"".join(rows)}    {{}}}};

}}  // namespace krait::multibyte
""",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()

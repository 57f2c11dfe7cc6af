"""Hashes and compressors let other threads run, and several threads may share one."""

import _thread
import bz2
import hashlib
import hmac
import lzma
import sys
import zlib
from compression import zstd

DATA = bytes(range(256)) * 128


def in_threads(function):
    handles = [_thread.start_joinable_thread(function) for _ in range(4)]
    for handle in handles:
        handle.join()


def lets_others_run(function):
    """With no forced switches, the other thread runs only if `function` gives the GIL up."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    seen = []
    handle = _thread.start_joinable_thread(lambda: seen.append(True))
    for _ in range(200_000):
        if seen:
            break
        function()
    result = bool(seen)
    handle.join()
    sys.setswitchinterval(interval)
    return result


for make in hashlib.sha256, hashlib.blake2b, lambda: hmac.new(b"key", digestmod="sha1"):
    shared, alone = make(), make()
    in_threads(lambda each=shared: (each.update(DATA), each.copy(), each.digest()))
    alone.update(DATA * 4)
    is_same = shared.digest() == alone.digest()
    print(shared.name, is_same, lets_others_run(lambda each=shared: each.update(DATA)))

for module, compressor in [
    (zlib, zlib.compressobj()),
    (bz2, bz2.BZ2Compressor(1)),
    (lzma, lzma.LZMACompressor(preset=0)),
    (zstd, zstd.ZstdCompressor()),
]:
    # The data is too short for more than a header to come out early, so the order is known.
    pieces = []
    in_threads(lambda each=compressor, out=pieces: out.append(each.compress(DATA[:16384])))
    packed = b"".join(pieces) + compressor.flush()
    is_same = module.decompress(packed) == DATA * 2
    print(module.__name__, is_same, lets_others_run(lambda m=module, p=packed: m.decompress(p)))

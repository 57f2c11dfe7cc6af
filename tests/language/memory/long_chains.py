"""Freeing a long chain does not recurse."""

import gc
import itertools


class Link:
    def __init__(self, rest):
        self.rest = rest


class End:
    def __del__(self):
        print("reached the end")


for wrap in [
    Link, lambda rest: [rest], lambda rest: (rest,), lambda rest: {0: rest}, KeyError,
    lambda rest: lambda: rest, lambda rest: (rest for _ in "a"), itertools.repeat,
]:  # fmt: skip
    chain = End()
    for _ in range(50_000):
        chain = wrap(chain)
    gc.collect()
    del chain

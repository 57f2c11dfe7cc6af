"""What start-up leaves for later, or keeps from the collector, must not show."""

import codecs
import gc
import os
import sys

asked = []
codecs.register(asked.append)
path, sys.path = sys.path, []
print(codecs.lookup("latin2").name, "\u20ac".encode("cp1252"), asked)
sys.path = path
try:
    codecs.lookup("nonesuch")
except LookupError:
    print(asked)
codecs.unregister(asked.append)

print(any(each is sys.modules for each in gc.get_referrers(os)), gc.get_freeze_count())


class Cycle:
    def __init__(self, name):
        self.name = name
        self.itself = self

    def __del__(self):
        print("finalized", self.name)


os.held = Cycle("once os lets go")
gc.collect()
print("still held")
del os.held
gc.collect()
last = Cycle("at exit")

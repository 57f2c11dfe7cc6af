import importlib
import os
import sys
import tempfile

sys.dont_write_bytecode = False
sys.pycache_prefix = None


def load():
    sys.modules.pop("cached", None)
    importlib.invalidate_caches()
    return importlib.import_module("cached")


def write(path, data):
    with open(path, "wb") as file:
        file.write(data)


with tempfile.TemporaryDirectory() as folder:
    sys.path.insert(0, folder)
    write(f"{folder}/cached.py", b"value = 1")
    cache = load().__cached__
    print(os.listdir(f"{folder}/__pycache__") == [f"cached.{sys.implementation.cache_tag}.pyc"])
    with open(cache, "rb") as file:
        good = file.read()

    write(cache, good.replace(b"value", b"other"))
    print("the cache is used:", load().other)
    write(cache, bytes([good[0] ^ 1]) + good[1:].replace(b"value", b"other"))
    print("another compiler's is not:", load().value)
    write(f"{folder}/cached.py", b"value = 'changed'")
    print(load().value)

    write(os.fsencode(folder) + b"/caf\xe9.py", b"value = 'a name that is no UTF-8'")
    importlib.invalidate_caches()
    print(importlib.import_module("caf\udce9").value)

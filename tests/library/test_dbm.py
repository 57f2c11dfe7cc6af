from support import LauncherTest

USE = """
import _dbm, _gdbm

def failure(action):
    try:
        action()
    except Exception as error:
        return error

for module in _dbm, _gdbm:
    name = module.__name__
    assert failure(lambda: module.open(name)).filename == name
    assert type(failure(lambda: module.open(name, "x"))) is module.error
    with module.open(name, "c") as file:
        assert not file
        file["é"] = file[b""] = "text"
        file[bytearray(b"\\0")] = b""
        assert sorted(file.keys()) == [b"", b"\\0", "é".encode()] and len(file) == 3
        assert (file["é"], file["\\0"], file.get("absent", 1)) == (b"text", b"", 1)
        assert file.setdefault("new", b"1") == file.setdefault("new", b"2") == b"1"
        del file[b""]
        assert b"" not in file and "new" in file
        assert type(failure(lambda: file.__delitem__(b""))) is KeyError
        assert type(failure(lambda: file.__setitem__("key", 1))) is TypeError
    assert "closed" in str(failure(file.keys))
    with module.open(name) as file:
        assert type(failure(lambda: file.__setitem__("key", "value"))) is module.error
        assert type(failure(lambda: file.__delitem__("new"))) is module.error
        assert len(file) == 3
    with module.open(name, "w") as file:
        file.clear()
        assert file.keys() == []

with _gdbm.open("walked", "n") as file:
    file["a"] = file["b"] = ""
    file.reorganize()
    file.sync()
    second = file.nextkey(file.firstkey())
    assert {file.firstkey(), second} == {b"a", b"b"} and file.nextkey(second) is None
with open("damaged", "w") as file:
    file.write("no database" * 100)
print(type(failure(lambda: _gdbm.open("damaged"))).__name__)
"""

# A wrapper that writes only as it is closed, in a cycle, in a module that outlasts `__main__`.
LEAVE_OPEN = """
import _dbm, _gdbm, sys

class Cache:
    def __init__(self, file):
        self.file, self.cycle = file, self
        file["early"] = "x" * 10000
    def close(self):
        self.file["late"] = "kept"
    __del__ = close

sys.kept = [Cache(module.open(module.__name__, "n")) for module in (_dbm, _gdbm)]
"""

READ_BACK = """
import _dbm, _gdbm
for module in _dbm, _gdbm:
    file = module.open(module.__name__)
    print(len(file["early"]), file["late"])
"""


class HashedFiles(LauncherTest):
    def test_as_mappings(self):
        self.assert_prints(self.krait("-c", USE), "error\n")

    def test_left_open_at_exit(self):
        self.assert_prints(self.krait("-c", LEAVE_OPEN), "")
        self.assert_prints(self.krait("-c", READ_BACK), "10000 b'kept'\n" * 2)

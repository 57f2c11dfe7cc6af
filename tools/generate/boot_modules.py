"""Writes the compiled boot modules to one file. The build runs this on Krait itself."""

import _imp
import marshal
import os
import sys


def sized(data: bytes) -> bytes:
    return len(data).to_bytes(4, sys.byteorder) + data


token: int = _imp.pyc_magic_number_token  # type: ignore[attr-defined]
path = sys.argv[1]
with open(path + ".new", "wb") as file:
    file.write(token.to_bytes(4, sys.byteorder))
    for name in _imp._frozen_module_names():  # type: ignore[attr-defined]
        file.write(sized(name.encode()) + sized(marshal.dumps(_imp.get_frozen_object(name))))
os.replace(path + ".new", path)

"""Writes the compiled boot modules to one file. The build runs this on Krait itself."""

import _imp
import marshal
import os
import sys

modules = {
    name: marshal.dumps(_imp.get_frozen_object(name))
    for name in _imp._frozen_module_names()  # type: ignore[attr-defined]
}
token: int = _imp.pyc_magic_number_token  # type: ignore[attr-defined]
path = sys.argv[1]
with open(path + ".new", "wb") as file:
    marshal.dump((token, modules), file)
os.replace(path + ".new", path)

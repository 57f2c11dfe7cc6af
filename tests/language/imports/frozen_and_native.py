import _imp
import importlib.machinery
import importlib.util
import sysconfig
import warnings

import __phello__.spam

print(__phello__.__spec__.origin, __phello__.spam.__spec__.origin, hasattr(__phello__, "__path__"))
print(_imp.is_frozen_package("__phello__"), _imp.is_frozen_package("__hello__"))
print(importlib.machinery.EXTENSION_SUFFIXES[0] == sysconfig.get_config_var("EXT_SUFFIX"))

# A library that is no module of this interpreter's gives an error that a fallback can catch.
loader = importlib.machinery.ExtensionFileLoader("speedups", __file__)
try:
    importlib.util.module_from_spec(importlib.util.spec_from_loader("speedups", loader))
except ImportError as error:
    print(error.name, error.path == __file__)
try:
    _imp.get_frozen_object("broken", b"\xff")
except ImportError as error:
    print(error)


class Loader:
    def get_source(self, name):
        print("asked for", name)
        return "first\nsecond"


spec = importlib.machinery.ModuleSpec("virtual", Loader())
with warnings.catch_warnings(record=True, action="always") as caught:
    for namespace in {"__spec__": spec}, {"__spec__": None}:
        try:
            namespace["__name__"] = "virtual"
            warnings.warn_explicit("odd", UserWarning, "virtual.py", 2, module_globals=namespace)
        except ValueError as error:
            print(error)
print(len(caught))

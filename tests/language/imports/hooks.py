"""__import__ can be replaced, and a module can have a __getattr__."""

import sys


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def report(name, globals, locals, names, level):
    print(repr(name), names, level)
    return sys


exec("import a.b\nfrom ..c import path, argv", {"__builtins__": {"__import__": report}})
show(lambda: exec("import a", {"__builtins__": {}}))

module = sys.modules["made"] = type(sys)("made", "Its text.")
show(lambda: module.missing)
module.__getattr__ = str.upper
module.__dir__ = lambda: ["b", "a"]
from made import anything

print(anything, dir(module), module.__doc__, sorted(vars(module)))

del module.__getattr__
module.__spec__ = type(sys.implementation)(_initializing=True, has_location=False)
show(lambda: module.missing)
show(lambda: exec("from made import missing"))
module.__spec__ = type(sys.implementation)(_uninitialized_submodules=["child"], has_location=False)
show(lambda: module.child)

"""Imports that fail, and what they leave behind."""

import sys

sys.modules["blocked"] = None
for statement in [
    "import no_such_module", "import package.missing", "import package.sibling.deeper",
    "from package import missing", "from sys import missing", "import blocked", "import package.raises",
]:  # fmt: skip
    try:
        exec(statement)
    except ImportError as error:
        print(type(error).__name__, error.name, str(error).partition(" (/")[0])
    except KeyError as error:
        print(repr(error))
print("package.raises" in sys.modules, hasattr(sys.modules["package"], "raises"))

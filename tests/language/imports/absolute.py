"""Modules and packages run once, and are found again in sys.modules."""

import sys

import package.inner.leaf
import package.inner.leaf as leaf
from package import sibling

print(package.inner.leaf is leaf is sys.modules["package.inner.leaf"], sibling.__name__)
print(package.__package__, leaf.__package__, leaf.__name__, leaf.__doc__)
print(package.__file__.endswith("package/__init__.py"), package.__path__[0].endswith("/package"))
print(__import__("package.inner").__name__, __import__("package.inner", fromlist=["a"]).__name__)
del sys.modules["package.sibling"]
import package.sibling

print(package.sibling is sibling)
sys.modules["planted"] = "any object"
import planted

print(planted, __name__)

"""A folder without __init__.py is a package that may span several roots."""

import sys

sys.path.append(sys.path[0] + "/second_root")
from spread import far, near

print(near.__name__, far.__name__, len(sys.modules["spread"].__path__))

"""Templates and interpolations that are made without a t-string."""
import copy
from string.templatelib import Interpolation, Template


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(Template("a", "b", Interpolation(1, "one", "r")), copy.deepcopy(t"a{[1]!s:>2}"))
show(lambda: Interpolation(1, 2))
show(lambda: Interpolation(1, conversion="x"))

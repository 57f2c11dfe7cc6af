"""Imports that start with dots."""

from package.inner import relatives


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(relatives.leaf.__name__, relatives.sibling.__name__, relatives.public)
show(relatives.go_too_far)
show(lambda: exec("from . import anything"))

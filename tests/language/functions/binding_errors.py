"""Calls that do not fit the signature."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def none():
    pass


def three(alpha, beta, gamma):
    pass


def mixed(a, b=1, /, c=2, *, d, e):
    pass


class Class:
    def method():
        pass


show(lambda: none(1))
show(lambda: none(a=1))
show(lambda: three())
show(lambda: three(1))
show(lambda: three(1, 2))
show(lambda: three(1, 2, 3, 4))
show(lambda: three(1, alpha=1))
show(lambda: three(1, 2, gama=3))
show(lambda: mixed(1))
show(lambda: mixed(1, 2, 3, 4))
show(lambda: mixed(1, 2, 3, 4, d=1))
show(lambda: mixed(a=1, b=2))
show(lambda: Class().method())
show(lambda: none(*1))
show(lambda: none(0, *1))
show(lambda: none(**1))
show(lambda: none(**{1: 2}))
show(lambda: none(a=1, **{"a": 2}))
show(lambda: len(**{"a": 1}, **{"a": 2}))
show(lambda: none()())
show(lambda: "".split(max_split=1))

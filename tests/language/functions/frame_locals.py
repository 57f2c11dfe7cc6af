"""f_locals reads and writes the variables of a live frame."""

import sys


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def edits(plain, shared):
    view = sys._getframe().f_locals
    view.update({"plain": "new", "shared": "cell"})
    view["extra"] = view.setdefault("unbound", 1)
    print(plain, (lambda: shared)(), unbound, locals()["extra"], len(view), view.keys())
    print(view == sys._getframe().f_locals, (view | {"a": 0})["a"], view.get(1), "extra" in view)
    print(view.pop("extra"), view.pop("extra", None), reversed(view), view == view.copy())
    show(lambda: sys._getframe(2).f_locals.pop("plain"))
    show(lambda: sys._getframe(2).f_locals["missing"])
    unbound = None


def replaces_its_argument(items):
    sys._getframe(1).f_locals["items"] = None
    return items


def lends(items):
    return replaces_its_argument(items), items


edits("old", "old")
print([lends([count]) for count in range(20)][-1])

"""Context managers."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Manager:
    def __init__(self, name, verdict=lambda: False):
        self.name, self.verdict = name, verdict

    def __enter__(self):
        print("enter", self.name)
        return self.name

    def __exit__(self, kind, error, traceback):
        print("exit", self.name, kind, traceback and traceback.tb_lineno)
        return self.verdict()


def use(manager):
    with manager:
        return "returned"


with Manager("outer", lambda: True) as a, Manager("inner") as b:
    raise KeyError(a + b)
with Manager("unpacked", lambda: "yes") as (one, two):
    print("never")
for _ in "ab":
    with Manager("loop"):
        break
print(use(Manager("function")))
try:
    with Manager("failing", lambda: 1 / 0):
        raise KeyError("first")
except ZeroDivisionError as error:
    print(repr(error.__context__))
show(lambda: use(1))
show(lambda: use(type("Half", (), {"__enter__": print})()))
show(lambda: use(type("Half", (), {"__exit__": print})()))
show(lambda: use(type("Async", (), {"__aenter__": use, "__aexit__": use})()))

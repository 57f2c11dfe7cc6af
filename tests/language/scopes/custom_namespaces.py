"""Names in a mapping that is no exact dict go through its methods."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Mapping:
    def __getitem__(self, name):
        print("get", name)
        if name == "broken":
            raise ValueError(name)
        return {"known": 1}[name]

    def __setitem__(self, name, value):
        print("set", name, value)

    def __delitem__(self, name):
        print("delete", name)


class Subclass(Mapping, dict):
    pass


class Defaults(dict):
    def __missing__(self, name):
        return name.upper()


for namespace in (Mapping(), Subclass()):
    exec("a = known + outer\ndel a\nfor b in [len('')]: pass", {"outer": 2}, namespace)
    show(lambda: eval("broken", {}, namespace))
    show(lambda: eval("missing", {}, namespace))
    print(eval("(lambda: 0)() or locals()", {}, namespace) is namespace)
print(eval("a, (lambda: b)()", Defaults()), eval("c", {"__builtins__": Defaults()}))

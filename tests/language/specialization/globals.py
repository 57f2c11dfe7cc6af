"""One code object may run under many globals and builtins."""

import builtins


def read():
    return abs


def count():
    global counter
    counter += 1


counter = 0
for _ in range(70):
    read()
    count()
print(counter)
original, builtins.abs = abs, "replaced"
print(read())
abs = "shadowed"
print(read())
del abs, builtins.abs
try:
    read()
except NameError as error:
    print(error)
builtins.abs = original
del counter
try:
    count()
except NameError as error:
    print(error)


class Logging(dict):
    def __setitem__(self, name, value):
        super().__setitem__(name, value * 10)


code = compile("for i in (1, 2, 3, 4): total = start + i", "<test>", "exec")
first = {"start": 1}
second = {"padding": 0, "start": 2}
exec(code, first)
exec(code, second)
for namespace in [{"start": 3}, {}, Logging()]:
    exec(code, second, namespace)
    print(namespace["total"])
print(first["total"], second["total"])
for provided in [{"start": 5}, {"other": 0, "start": 6}]:
    namespace = {"__builtins__": provided}
    exec(code, namespace)
    print(namespace["total"])


# Deleting enough names makes a dict close its holes, which moves the names that remain.
namespace = {f"filler_{i}": i for i in range(100)}
exec("def read(): return late, min\nlate = 'bound'", namespace)
for _ in range(70):
    namespace["read"]()
for i in range(100):
    del namespace[f"filler_{i}"]
namespace.update({f"more_{i}": i for i in range(200)})
print(namespace["read"]())
namespace["min"] = "from outside"
print(namespace["read"]())
twin = type(read)(namespace["read"].__code__, {"late": "twin", "__builtins__": {"min": 0}})
print(twin(), namespace["read"]())
del namespace["min"], namespace["late"]
builtins.late = "a builtin now"
print(namespace["read"]())

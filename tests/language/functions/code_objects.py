"""Making code objects from parts."""

import warnings


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def outer(cell):
    def sample(argument, *rest):
        local = "before"
        return lambda: (argument, local, cell, len(rest))

    return sample


sample = outer("cell")
code = sample.__code__
PARTS = """argcount posonlyargcount kwonlyargcount nlocals stacksize flags code consts names varnames
    filename name qualname firstlineno linetable exceptiontable freevars cellvars""".split()
print(type(code)(*[getattr(code, "co_" + part) for part in PARTS]) == code == code.replace())
constants = tuple("after" if each == "before" else each for each in code.co_consts)
sample.__code__ = changed = code.replace(co_consts=constants, co_firstlineno=100)
print(sample(1, 2)(), changed == code, changed.co_cellvars, list(changed.co_lines())[-1][2])
show(lambda: code.replace(co_argcount=-1))
show(lambda: code.replace(co_argcount=9))
show(lambda: code.replace(co_nlocals=9))
show(lambda: code.replace(co_code=b"a"))
show(lambda: code.replace(co_consts=[]))
show(lambda: code.replace(other=1))
show(lambda: type(code)(*range(16)))

far_apart = compile("a\n" + "\n" * 300 + "b;" * 100 + "\nfor c in d:\n e\n", "", "exec")
with warnings.catch_warnings(action="ignore"):
    print(far_apart.co_lnotab.hex(" "))


def damaged():
    pass


damaged.__code__ = damaged.__code__.replace(co_code=b"\x7f" + damaged.__code__.co_code[1:])
try:
    damaged()
except SystemError as error:
    print("unknown opcode 127" in str(error))

import symtable


def show(table, indent=""):
    print(indent, table.get_type(), table.get_name(), table.get_lineno(), table.is_nested())
    for symbol in sorted(table.get_symbols(), key=symtable.Symbol.get_name):
        print(indent, " ", symbol)
    for child in table.get_children():
        show(child, indent + "    ")


source = """
def f(a, *, b: int):
    return [lambda: (a, x) for x in b]
class C[T]:
    __y = 1
"""
show(symtable.symtable(source, "<string>", "exec"))
show(symtable.symtable("from __future__ import annotations\nx: y", "<string>", "exec"))
try:
    symtable.symtable("def f(x):\n global x", b"name", "exec")
except SyntaxError as error:
    print(error.filename, error.lineno, error.msg)

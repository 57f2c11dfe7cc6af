"""Source whose plain translation would grow faster than it does, and parts that code shares."""

import marshal
import sys
import types


def total_size(code):
    inner = {id(each): each for each in code.co_consts if isinstance(each, types.CodeType)}
    return len(code.co_code) + sum(map(total_size, inner.values()))


def nest(template, depth, innermost):
    for _ in range(depth):
        innermost = template.replace("@", innermost)
    return innermost


# CPython doubles its work at each level, so only Krait is given the deep ones.
DEPTH = 40 if sys.implementation.name == "krait" else 6

for template, innermost in [
    ("any(@ for x in [0, 1])", "x"),
    ("all((lambda: @)() for x in [1])", "x - 1"),
    ("tuple(x + 0 for x in @)", "[1, 2]"),
    ("any(x for x in [@])", "1"),
]:
    code = compile(nest(template, DEPTH, innermost), "<nested>", "eval")
    print(template, eval(code), total_size(code) < 50_000)

# A call that is too deep to be inlined still finds what the name means.
print(eval(nest("tuple(x for x in @)", 6, "'ab'"), {"tuple": list}))

lines = []
for level in range(DEPTH):
    margin = "  " * level
    keyword = "class f:" if level % 2 else "def f():"
    lines += [f"{margin}try: pass", f"{margin}finally:", f"{margin} {keyword}"]
namespace = {}
exec("\n".join([*lines, "  " * DEPTH + "pass"]), namespace)
print(namespace["f"]())


def closes_in_finally(fails):
    value = "captured"
    try:
        if fails:
            raise KeyError
    finally:
        print((lambda: value)(), [*(value for _ in "a")])


closes_in_finally(False)
try:
    closes_in_finally(True)
except KeyError:
    pass

for keys in [
    ("1", "2", "'1'", "b'1'", "None", "1j", "1.5", "-1"),
    ("1", "1.0"),
    ("True", "1"),
    ("0.0", "-0.0"),
    ("2 + 0j", "2"),
    ("None", "None"),
    ("'a b'", "'a' ' b'"),
    ("9007199254740993", "9007199254740992"),
    ("9007199254740992", "9007199254740992.0"),
    ("1" + "0" * 400, "None", "1" + "0" * 400),
]:
    pattern = ", ".join(f"{key}: _" for key in keys)
    try:
        compile(f"match x:\n case {{{pattern}}}: pass", "<keys>", "exec")
        print("distinct")
    except SyntaxError as error:
        print(error.msg[:60])

SOURCE = """
def f(a, b): return a.x + b.y + 1000
def g(a, b): return a.x + b.y + 1000
def h(a, b): return a.y + b.x + 1000.0
"""
compiled = compile(SOURCE, "<shared>", "exec")
for code in compiled, marshal.loads(marshal.dumps(compiled)):
    f, g, h = (each for each in code.co_consts if isinstance(each, types.CodeType))
    print(f.co_names is g.co_names, f.co_consts is g.co_consts, f.co_linetable is g.co_linetable)
    print(h.co_names, h.co_consts)

# Equal bytes in strs of different widths, and in constants of different types.
print(ascii(eval(r"['\x00\x01', '\u0100', b'\x00\x01', (0.0,), (-0.0,), (0,), (False,), 0j, -0j]")))
# The tags for ASCII take any other byte as Latin-1.
print(ascii([marshal.loads(tag + b"\x02\xc3\xa9") for tag in (b"z", b"Z")]))

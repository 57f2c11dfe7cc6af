import ast
import copy
import warnings

print(ast.dump(ast.parse("é = {**a, 1: u'x'}").body[0], include_attributes=True))
print(ast.parse("f(a, b, c)[1:]"))
print(ast.Dict.__doc__, ast.ImportFrom._field_types, ast.Name("x"), ast.arguments().args)
print(copy.replace(ast.Name("x", lineno=3), id="y").__dict__)
with warnings.catch_warnings(record=True, action="always") as caught:
    ast.Name(other=1)
print([str(each.message).split(". ")[0] for each in caught])

# An edited tree runs, even with a node in two places.
tree = ast.parse("[lambda: 1, 2]", mode="eval")
tree.body.elts = [tree.body.elts[0]] * 2
tree.body.elts[0].body.value = (0.0, -0.0, frozenset({"\ud800"}))
print(ascii([each() for each in eval(compile(tree, "<tree>", "eval"))]))

source = '''
def f():
    "doc"
    "second"
    match __debug__:
        case -1 + 2j: return "%s|%5r" % (a, b)
'''
print(ast.dump(ast.parse(source, optimize=2).body[0]))

source = """
def f(a,  # type: int
      *b  # type: str
      ):
    # type: (...) -> None
    for x in a:  # type: T
        y = 1  # type: ignore[name]
"""
print(ast.dump(ast.parse(source, type_comments=True)))
print(ast.dump(ast.parse("(int, *a, **b) -> c", mode="func_type")))

for source, options in [
    ("(x := 1)", {"feature_version": (3, 7)}),
    ("try: pass\nexcept A, B: pass", {"feature_version": (3, 13)}),
    ("pass  # type: int", {"type_comments": True}),
    ("(**a, *b) -> c", {"mode": "func_type"}),
    ("from __future__ import braces", {}),
]:
    try:
        ast.parse(source, **options)
    except SyntaxError as error:
        print(error.msg)

with warnings.catch_warnings(action="error"):
    try:
        compile("\nx = y is 1", "<string>", "exec")
    except SyntaxError as error:
        print(error.lineno, error.offset, error.end_offset, error.msg)

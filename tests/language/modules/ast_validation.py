from ast import *

x = Name("x")
cycle = UnaryOp(Not(), x, lineno=1, col_offset=0)
cycle.operand = cycle


def matching(pattern):
    return Match(x, [match_case(pattern, None, [Pass()])])


for statement in [
    Expr(Name("x", Store())),
    Assign([Tuple([Constant(1)], Store())], x),
    Delete([]),
    Expr(Name("None")),
    Expr(Name(1)),
    Expr(Constant((1, [2]))),
    Expr(BinOp(x, And(), x)),
    Expr(Tuple((x,))),
    Expr(None),
    If(x, [None]),
    Try([Pass()], [], [Pass()], [Pass()]),
    Expr(Compare(x, [Eq(), Eq()], [x])),
    Expr(ListComp(x, [])),
    Expr(Lambda(arguments(defaults=[x]), x)),
    Pass(lineno=2, end_lineno=1),
    matching(MatchStar("rest")),
    matching(MatchValue(x)),
    matching(MatchAs(None, "_")),
]:
    try:
        compile(fix_missing_locations(Module([statement])), "<tree>", "exec")
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)

for tree in Expression(x), Module([]), Expression(cycle):
    try:
        compile(tree, "<tree>", "eval")
    except TypeError as error:
        print(error)
    except RecursionError:
        print("RecursionError")

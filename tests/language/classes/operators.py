"""Operators, their reflections and their in-place forms."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


NAMES = "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor".split()
SYMBOLS = "+ - * @ / // % ** << >> & | ^".split()


def answering(*names, base=object):
    methods = {f"__{name}__": lambda *operands, name=name: name for name in names}
    return type("Answers", (base,), methods)


for name, symbol in zip(NAMES, SYMBOLS):
    names = {"plain": answering(name, "r" + name)(), "own": answering("i" + name)()}
    exec(f"print(plain {symbol} 1, 1 {symbol} plain); plain {symbol}= 1; own {symbol}= 1", names)
    print(names["plain"], names["own"])
    show(lambda: eval(f"None {symbol} 1"))

Parent = answering("add", "radd", "lt", "gt")
print(Parent() + answering(base=Parent)(), Parent() + answering("radd", base=Parent)())
print(Parent() < answering(base=Parent)(), 1 < Parent(), [1] + Parent(), "a" * answering("rmul")())
unary = answering("neg", "pos", "invert", "abs", "round", "divmod", "rdivmod", "pow", "rpow")()
print(-unary, +unary, ~unary, abs(unary), round(unary), divmod(1, unary), pow(unary, 1, 2))
print(pow(1, unary, 2))


class Declines:
    def __add__(self, other):
        print("add")
        return NotImplemented

    def __radd__(self, other):
        print("radd")
        return NotImplemented

    def __eq__(self, other):
        return NotImplemented


declines = Declines()
show(lambda: declines + declines)
show(lambda: 1 + declines)
show(lambda: exec("declines += 1"))
show(lambda: declines <= declines)
show(lambda: hash(declines))
print(declines == declines, declines != Declines())

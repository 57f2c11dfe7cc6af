"""Makes a program from a seed: a hot loop, in the middle of which the world changes."""

import random
from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T")

VARIABLES = ["a", "b", "c", "d"]
INTS = ["0", "1", "2", "3", "-1", "7", "255", "-5"]
EDGES = ["2**31", "2**62 - 1", "2**62", "-2**62", "2**63", "2**64", "2**53 + 1", "10**30"]
FLOATS = ["0.5", "-0.0", "2.0", "1e38", "1e300", "1e-40", "float('inf')", "float('nan')"]
OTHERS = ["'s'", "'é'", "''", "True", "None", "(1, 2)", "[3, 4]", "Number(3)", "Items([5, 6])"]
OBJECTS = ["Base()", "Left(1)", "Right(y=1)", "Slots()", "module", "Base", "Right"]
CLASSES = ["Base", "Left", "Right", "Slots"]
ATTRIBUTES = ["x", "x", "y", "k", "p", "z"]

# `{v}` is a variable, `{e}` a value, `{C}` a class and `{n}` an attribute's name.
CHANGES = {
    "types": ["{v} = {e}", "o = {O}", "s = {S}", "a, b = b, a", "del {v}"],
    "globals": [
        "G = {e}",
        "del H",
        "globals()['new%d' % i] = 0",
        "globals().update(f=g, g=h)",
        "globals()['f'] = {C}",
        "globals()['len'] = lambda x: 23",
        "globals()['range'] = lambda *x: [24, 25]",
        "globals()['isinstance'] = g",
        "globals().pop('len', None)",
        "module.{n} = {e}",
    ],
    "builtins": [
        "builtins.abs = f",
        "builtins.H = 26; del H",
        "builtins.min = max",
        "del builtins.abs",
    ],
    "classes": [
        "{C}.{n} = {e}",
        "del {C}.{n}",
        "{C}.m = g",
        "del {C}.m",
        "{C}.__add__ = g",
        "{C}.__lt__ = lambda *x: NotImplemented",
        "{C}.__getitem__ = lambda self, i: (27, 28)[i]",
        "{C}.__call__ = h",
        "{C}.__bool__ = lambda self: False",
        "{C}.__init__ = lambda self, *x, **y: None",
        "{C}.__getattr__ = lambda self, name: 29",
        "{C}.__getattribute__ = lambda self, name: 30",
        "{C}.__setattr__ = lambda self, name, value: note(name)",
        "Left.__bases__ = (Right,)",
        "objects[0].__class__ = Right",
        "objects[1].__dict__ = {{'x': 31, 'm': f}}",
        "vars(o)['{n}'] = {e}",
        "o.m = h",
        "del o.{n}",
    ],
    "descriptors": [
        "{C}.{n} = Data()",
        "{C}.{n} = Lazy()",
        "{C}.{n} = property(lambda self: 32)",
        "{C}.m = staticmethod(f)",
        "{C}.m = classmethod(g)",
        "Lazy.__set__ = Data.__set__",
        "del Data.__set__",
        "del Lazy.__get__",
    ],
    "code": [
        "f.__code__ = g.__code__",
        "g.__code__ = h.__code__",
        "f.__defaults__ = (33, 34)",
        "g.__defaults__ = None",
        "h.__kwdefaults__ = {{'b': 35}}",
        "Base.m.__code__ = g.__code__",
        "Base.p.fget.__code__ = (lambda self: 36).__code__",
        "count.__code__ = (lambda n: (yield 37)).__code__",
    ],
    "tracing": ["sys.settrace(watch)", "sys.settrace(None)", "sys.setprofile(watch)"],
    "finalizers": [
        "{v} = Mortal()",
        "o.x = Mortal(lambda: setattr({C}, '{n}', 38))",
        "G = Mortal(lambda: globals().update(H=39))",
        "s[0] = Mortal(lambda: use_backend('switch'))",
        "Mortal(lambda: sys.settrace(watch))",
    ],
    "f_locals": ["sys._getframe().f_locals['{v}'] = {e}", "sys._getframe().f_locals['o'] = {O}"],
    "backend": ["use_backend('switch')", "use_backend('quicken')", "use_backend('jit')"],
}


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.turns = self.random.choice([12, 24, 80])
        # Most values of one program are of one kind, so that its sites specialize.
        self.usual = self.pick(INTS, INTS, FLOATS, INTS + EDGES, INTS + FLOATS)
        self.is_generator = self.random.random() < 0.35

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def constant(self) -> str:
        odd = self.random.random() < 0.08
        return f"({self.pick(*(EDGES + FLOATS + OTHERS if odd else self.usual))})"

    def sequence(self) -> str:
        first, second = self.constant(), self.constant()
        return self.pick(
            f"[{first}, {second}]",
            f"({first}, {second})",
            f"{{0: {first}, 1: {second}}}",
            *self.pick(["range(2)"], ["'ab'"], ["Items([1, 2])"], ["Base()"]),
        )

    def expression(self, depth: int = 2) -> str:
        if depth == 0 or self.random.random() < 0.2:
            return self.pick(*VARIABLES, *VARIABLES, "i", "G", "H", self.constant())
        x, y = self.expression(depth - 1), self.expression(depth - 1)
        arguments = self.pick(x, f"{x}, {y}", f"{x}, b={y}", "*s")
        owner = self.pick("o", "o", "objects[i % 2]", "objects[i % 6]", "Base", "module")
        return self.pick(
            f"({x} {self.pick('+', '+', '-', '-', '/', '//', '&', '|', '^')} {y})",
            f"({x} + {y})",
            f"({x} {self.pick('* 3', '* 0.5', '% 7', '>> 2', '<< 40', '** 2')})",
            f"({x} {self.pick('<', '<=', '==', '!=', '>', 'and', 'or')} {y})",
            f"({self.pick('-', 'not ')}{x})",
            f"({x} if {self.condition(depth - 1)} else {y})",
            f"({self.pick(*VARIABLES)} := tame({x}))",
            f"({x} + (i == {self.turns // 2} and poke('{self.pick(*VARIABLES)}', {y})))"
            if self.random.random() < 0.5
            else f"poke('{self.pick(*VARIABLES)}', {x})",
            f"{owner}.{self.pick(*ATTRIBUTES)}",
            f"{owner}.{self.pick('m', 'm', 'c')}({self.pick('', x)})",
            f"{self.pick('f', 'g', 'h', 'inner')}({arguments})",
            self.pick(f"abs({x})", f"min({x}, {y})", "len(s)", f"isinstance({x}, int)", f"o({x})"),
            self.pick(f"{self.pick(*CLASSES)}({x}).x", f"(o + {x})", f"({x} + o)", f"(o < {x})"),
            self.pick("s[0]", "s[i % 2]", "s[-1]", "s[i % 3]", "s[:1]", f"({x}, {y})[i & 1]"),
            self.pick("next(stream)", "stream.send(i & 1)", "[b + 1 for b in s]", "sum(count(3))"),
            self.pick(f"fussy({x})", f"careful({x})", f"nested({x}, i)", "callers_line()"),
            self.pick(f"first(({x}, {y}), i)", f"first([{x}], i)", f"({x}, {y})[-3 + (i > 3)]"),
        )

    def condition(self, depth: int) -> str:
        x, y = self.expression(depth), self.expression(depth)
        return self.pick(x, f"{x} < {y}", f"{x} == {y}", f"{x} is None", "i % 3", "o", "1 in s")

    def change(self) -> str:
        return self.pick(*self.pick(*CHANGES.values())).format(
            v=self.pick(*VARIABLES),
            e=f"({self.pick(*INTS, *EDGES, *FLOATS, *OTHERS)})",
            O=self.pick(*OBJECTS),
            S=self.sequence(),
            C=self.pick(*CLASSES),
            n=self.pick(*ATTRIBUTES),
        )

    def change_at(self, turn: int) -> list[str]:
        """Compiled code is left at a branch that never ran, so half of the changes have none."""
        change = self.change()
        if self.random.random() < 0.5:
            return [f"if i == {turn}:", f"    {change}"]
        script = self.pick(change, change, f"in_thread({change!r})", f"in_handler({change!r})")
        return [f"exec(('', {script!r})[i == {turn}], globals())"]

    def statement(self, depth: int) -> Iterator[str]:
        variable, value = self.pick(*VARIABLES), self.expression()
        taming = f"{variable} = tame({variable})"
        if self.is_generator and self.random.random() < 0.25:
            source = self.pick("s", "count(2)", "relay(1)", "[a, b]", "(count, relay)[i & 1](1)")
            yield self.pick(f"yield {value}", f"note({value}, (yield))", f"yield from {source}")
            return
        if depth == 0 or self.random.random() < 0.65:
            yield self.pick(
                f"{variable} = tame({value})",
                f"note({value})",
                f"note({value})",
                f"{variable} {self.pick('+=', '-=')} {self.expression(0)}; {taming}",
                self.pick("o.x", "o.y", "o.z", "G", "s[0]", "objects[i % 4].x")
                + f" = tame({value})",
                f"a, {variable} = " + self.pick("s", f"g(tame({value}))"),
            )
            return
        yield self.pick(
            f"if {self.condition(1)}:",
            f"for {variable} in {self.pick('s', 'range(2)', 'count(2)', 'relay(1)', 'zip(s, s)')}:",
            f"with Guard() as {variable}:",
        )
        for _ in range(self.random.randint(1, 2)):
            yield from indented(self.statement(depth - 1))

    def loop_body(self) -> Iterator[str]:
        blocks = [list(self.statement(2)) for _ in range(self.random.randint(2, 6))]
        for _ in range(self.random.randint(1, 4)):
            turn = self.random.randrange(self.turns // 3, self.turns - 2)
            blocks.append(self.change_at(turn))
        self.random.shuffle(blocks)
        for block in blocks:
            yield from ["try:", *indented(iter(block)), "except Exception as error:"]
            yield "    note(type(error).__name__)"

    def program(self) -> str:
        lines = [
            "global G, H",
            *(f"{variable} = {self.constant()}" for variable in VARIABLES),
            f"o, s, stream = {self.pick(*OBJECTS)}, {self.sequence()}, relay(99)",
            f"def inner(x, b=0): return {self.pick('x', 'd', '(x, b)', 'G')}",
            f"for i in range({self.turns}):",
            *indented(self.loop_body()),
            *([self.pick("    yield", "yield")] if self.is_generator else []),
        ]
        call = "for item in main(): note(item)" if self.is_generator else "main()"
        return "\n".join(["def main():", *indented(iter(lines)), call, ""])


def indented(lines: Iterator[str]) -> Iterator[str]:
    return (f"    {line}" for line in lines)


def generate(seed: int) -> str:
    return Generator(seed).program()

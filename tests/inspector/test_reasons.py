"""Each reason that `krait-inspect report` gives for a site, on a program that causes it."""

from support import InspectorTest

PRELUDE = """\
import collections, enum, functools, operator, sys, types
from fractions import Fraction

def decorate(function):
    return lambda *arguments: function(*arguments)

class Getter:
    def __get__(self, instance, owner): return 1
class Field(Getter):
    def __set__(self, instance, value): pass
class Default: pass

class Thing:
    computed, field, default = Getter(), Field(), Default()
    native = property(operator.attrgetter("default"))
    def __init__(self): self.default = 1
    def __lt__(self, other): return True
    __sub__ = __gt__ = decorate(lambda self, other: 1)
    @property
    def action(self): return int
    @classmethod
    def make(cls): pass
class Child(Thing):
    def __new__(cls): return super().__new__(cls)
    def read(self): return super().action
    def call(self): return super().action()
class Reflected:
    def __radd__(self, other): return 1
class Count(int): pass
class Guarded:
    def __getattribute__(self, name): return 1
    def __setattr__(self, name, value): pass
class Slotted:
    __slots__ = ()
class Meta(type):
    def __getattribute__(cls, name): return 1
class Ruled(metaclass=Meta): pass
class Plain: pass
class Awaitable:
    def __iter__(self): return iter(())
class Once:
    def __iter__(self):
        Once.__next__ = lambda self: delattr(Once, "__next__")
        return self
class Globals(dict): pass

def delegate(iterable): yield from iterable
def each(*values): return lambda turn: values[turn % len(values)]
def late(usual, other): return lambda turn: usual if turn < 190 else other
def with_attribute():
    instance = Plain()
    instance.x = 1
    return instance

thing, pair = Thing(), collections.namedtuple("Pair", "a b")(1, 2)
nan, bound = float("nan"), types.MethodType(len, "a")
"""

# A statement, what `x` is at each turn, and the explanation.
CASES = [
    ("x < sys.maxsize", "each(1)", "compares int with int: an int is 2**62 or more in size"),
    ("x < 1.5", "each(2**60)", "compares int with float: the int is beyond 2**53"),
    ("x < nan", "each(1.5)", "compares float with float: a float is NaN"),
    ("x < x", "each((1, 2))", "compares tuple with tuple: only plain ints, floats and strs, and"),
    ("x < 1", "each(thing)", "compares Thing with int: a comparison written in Python has no"),
    ("x > x", "each(thing)", "compares Thing with Thing: the method has other parameters"),
    ("x * 3", "each('a')", "multiplies str by int: this operator has no quick path for these"),
    ("x // 2", "each(1.5)", "floor-divides float by int: this operator has no quick path"),
    ("x * 1.5", "each(2**70)", "multiplies int by float: the int is beyond 2**53"),
    ("x - x", "each('a')", "subtracts str from str: the class has no such operator"),
    ("x - x", "each(thing)", "subtracts Thing from Thing: the method has other parameters"),
    ("1 + x", "each(Fraction(1))", "adds Fraction to int: the left operand is built in and"),
    ("x + x", "each(Count(1))", "adds Count to Count: the left operand's class has this method"),
    ("thing + x", "each(Reflected())", "adds Reflected to Thing: the left operand has no such"),
    ("x()", "each(bound)", "calls len: the bound method wraps something other than a def"),
    ("a, b = x", "each('ab')", "unpacks str: only tuples and exact lists are unpacked"),
    ("x[int]", "each(list)", "indexes type with type: a class's __class_getitem__ is looked"),
    ("x[0]", "each(None)", "indexes NoneType with int: it has no __getitem__, so it raises"),
    ("for item in x: pass", "each(Once())", "loops over Once: it has no __next__, so it raises"),
    (
        "x.fresh = 1",
        "lambda turn: type('New', (), {})()",
        "sets `fresh` of New: no instance of the class",
    ),
    ("x[0] = 1", "each(())", "stores into tuple by int: it has no __setitem__, so it raises"),
    ("missing", "each(1)", "`missing` cannot be cached: it is not defined"),
    ("global fresh; fresh = 1; del fresh", "each(1)", "`fresh` cannot be cached: it is not def"),
    (
        "x.computed",
        "each(thing)",
        "(in the class, a `Getter`): the attribute has a __get__, which is",
    ),
    ("x.computed", "each(Thing)", "of the class Thing (in the class, a `Getter`): the attribute"),
    ("x.field", "each(thing)", "a `Field`): the attribute is a descriptor with __set__"),
    ("x.default", "each(thing)", "a `Default`): the class has a value of this name too"),
    ("x.native", "each(thing)", "the property's getter is not a def that takes `self` alone"),
    ("x.action()", "each(thing)", "a property has no quick path when its value is called at once"),
    ("x.make()", "each(thing)", "`classmethod`): it has a quick path only when it is read"),
    ("x.make", "each(Thing)", "a classmethod is bound anew each time, unless it is called"),
    ("x.a", "each(pair)", "the attribute belongs to a native class, whose code is called"),
    ("x.a", "each(Guarded())", "reads `a` of Guarded: the class has a __getattribute__ of its"),
    ("x.a = 1", "each(Guarded())", "sets `a` of Guarded: the class has a __setattr__ or a"),
    ("x.a", "each(Slotted())", "reads `a` of Slotted: the instance has no such attribute, and"),
    ("x.a", "each(Ruled)", "the metaclass has a __getattribute__ of its own"),
    ("x.a", "each(Thing)", "reads `a` of the class Thing: the class has no such name"),
    ("x.__name__", "each(Thing)", "the metaclass has this name, so that is searched each time"),
    ("x.a", "each(sys)", "reads `a` of module: the module has no such variable"),
    ("x.__dict__", "each(sys)", "the name belongs to the class of all modules"),
    # The rest are specialized, and then miss.
    ("x + 1", "late(1, 2**62 - 1)", "adds int to int: an int was 2**62 or more in size"),
    ("x * x", "late(1.5, 1e30)", "multiplies float by float: a float was NaN, or its size was"),
    ("1 / x", "late(1, 0)", "divides int by int: the divisor was zero"),
    ("7 % x", "late(2, 0)", "applies % to int and int: the divisor was zero"),
    ("2 ** x", "late(2, -1)", "raises int to the power of int: the exponent was negative"),
    ("x < 1", "late(1, 2**70)", "compares int with int: an int was 2**62 or more in size"),
    ("x[1]", "late([1, 2], [1])", "indexes list with int: the index was out of range"),
    ("a, b = x", "late((1, 2), (1,))", "unpacks tuple: it had the wrong number of items"),
    ("x.x", "late(with_attribute(), Plain())", "reads `x` of Plain: the class was changed, or the"),
    ("x + x", "late(1, 'a')", "adds str to str, but was specialized for int and int"),
]

# Whose sites lie in other functions: a statement, that function, and the explanation.
ELSEWHERE = [
    ("Child()", "Child.__new__", "super() has no quick path for a class, as in __new__"),
    ("Child().read()", "Child.read", "super() has a quick path only for a method called at once"),
    ("Child().call()", "Child.call", "what super() finds is not an ordinary method"),
    ("list(delegate(Awaitable()))", "delegate", "only generators and coroutines are resumed"),
    ("exec(code, {}, {})", "<module>", "`len` cannot be cached: it is in a class body, or in exec"),
    ("subclassed()", "in_subclass", "`len` cannot be cached: the globals are a subclass of dict"),
    ("odd_builtins()", "in_odd", "`len` cannot be cached: the builtins are no plain dict"),
]

ELSEWHERE_PRELUDE = """\
code = compile("len", __file__, "exec")
def in_subclass(): len
def in_odd(): len
subclassed = types.FunctionType(in_subclass.__code__, Globals(len=1))
odd_builtins = types.FunctionType(in_odd.__code__, {"__builtins__": Globals(len=1)})
"""


def case(number, statement, values, turns=200):
    return (
        f"def case_{number}(x):\n    {statement}\n"
        f"values = {values}\n"
        f"for turn in range({turns}):\n"
        f"    try: case_{number}(values(turn))\n"
        "    except Exception: pass\n"
    )


class Reasons(InspectorTest):
    def explanations(self, source):
        """By function."""
        report = self.json("report", PRELUDE + source, KRAIT_EVAL="quicken")
        found = {}
        for site in report["sites"]:
            if site["why"] and report["files"][site["file"]]["is_own"]:
                found[site["function"]] = f"{found.get(site['function'], '')}{site['why']}\n"
        return found

    def test_each_statement(self):
        found = self.explanations("".join(case(n, *row[:2]) for n, row in enumerate(CASES)))
        for number, (statement, values, explanation) in enumerate(CASES):
            with self.subTest(statement=statement, values=values):
                self.assertIn(explanation, found.get(f"case_{number}", ""))

    def test_sites_in_other_functions(self):
        cases = "".join(case(n, row[0], "each(1)") for n, row in enumerate(ELSEWHERE))
        found = self.explanations(ELSEWHERE_PRELUDE + cases)
        for statement, function, explanation in ELSEWHERE:
            with self.subTest(statement=statement):
                self.assertIn(explanation, found.get(function, ""))

    def test_operands_that_keep_changing_are_named(self):
        found = self.explanations(case(0, "x + x", "each(1, 'a')", turns=3000))
        self.assertRegex(
            found["case_0"],
            r"adds (str to str, but was specialized for int and int|int to int, but was "
            r"specialized for str and str); that happened so often that it stopped specializing",
        )

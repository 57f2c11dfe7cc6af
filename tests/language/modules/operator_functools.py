import _functools
import _operator as operator


def attempt(function, *arguments):
    try:
        print(function(*arguments))
    except Exception as error:
        print(type(error).__name__, error)


for name in "add sub mul floordiv truediv mod pow lshift rshift or xor and".split():
    plain = getattr(operator, name + "_" if name in ("or", "and") else name)
    print(name, plain(14, 3), getattr(operator, "i" + name)(14, 3))
items = [1]
print(operator.imul(items, 2) is items, operator.iconcat(items, [3]), operator.countOf(items, 1))
attempt(operator.index, 1.0)
attempt(operator.concat, 1, 2)
attempt(operator.indexOf, items, 7)
print(operator.length_hint(iter(items)), operator.length_hint(object(), 5))
print([operator._compare_digest(b"abc", other) for other in (b"abc", b"abd", b"ab")])
print(operator.itemgetter(2, 0)("abc"), operator.attrgetter("real.imag", "imag")(2 + 3j))
splitter = operator.methodcaller("split", "-", maxsplit=1)
print(splitter, splitter("a-b-c"))

print(_functools.reduce(operator.sub, [1, 2, 3], initial=10))
attempt(_functools.reduce, operator.sub, [])
print(sorted([1, 3, 2], key=_functools.cmp_to_key(lambda a, b: b - a)))
gapped = _functools.partial(print, _functools.Placeholder, "b", sep="-")
gapped("a", "c")
attempt(gapped)
print(_functools.partial(gapped, "z", sep="+"))

cached = _functools._lru_cache_wrapper(lambda *a, **k: print("miss", a, k), 2, False, lambda *a: a)
for argument in (1, 2, 1, 3, 1, 2):
    cached(argument)
cached(1, x=2)
cached(1, x=2)
attempt(cached, [])
print(cached.cache_info(), cached.cache_clear(), cached.cache_info())

# A dict that a native base provides cannot be deleted, in a subclass either.
for base, arguments in [(_functools.partial, [print]), (Exception, []), (object, [])]:
    instance = type("Derived", (base,), {})(*arguments)
    try:
        del instance.__dict__
        print(base.__name__, "deleted")
    except TypeError as error:
        print(base.__name__, error)

"""The attributes of functions and their code."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def outer(shared):
    def inner(a, b=1, *rest, c=2, **options):
        """Inner's text."""
        local = shared
        return a, b, c, local

    return inner


inner = outer("cell")
code = inner.__code__
print(inner.__name__, inner.__qualname__, inner.__module__, inner.__doc__, inner.__kwdefaults__)
print(code.co_argcount, code.co_kwonlyargcount, code.co_varnames, code.co_freevars, code.co_flags)
print(
    code.co_firstlineno, code.co_nlocals, outer.__code__.co_cellvars, inner.__globals__ is globals()
)
inner.__defaults__, inner.__kwdefaults__, inner.tag = (7, 8), {"c": 9}, "tag"
inner.__closure__[0].cell_contents = "changed"
print(inner(), inner.__dict__, code == outer(1).__code__)
twin = type(inner)(code, {}, "twin", (0, 0), inner.__closure__)
print(twin(c=1), twin.__name__, twin.__module__, code.replace(co_name="other").co_name)
outer.__code__ = (lambda shared: "replaced").__code__
print(outer(1))
show(lambda: setattr(outer, "__code__", code))
show(lambda: setattr(inner, "__defaults__", []))
show(lambda: setattr(inner, "__name__", None))
show(lambda: setattr(inner, "__globals__", {}))
show(lambda: type(inner)(code, {}))


class Annotated:
    def method(self, value: int):
        pass


print(Annotated.method.__annotate__.__qualname__)

"""Hot calls with keywords, of instances and of built-in classes see changes to what they call."""

from hot_calls import attempt, warm


def with_keywords(target):
    return target(1, last=3)


def target(first, middle=2, *, last, extra=4):
    return first, middle, last, extra


class Built:
    def __init__(self, first, last):
        self.parts = first, last

    def __repr__(self):
        return f"Built{self.parts}"


print(warm(with_keywords, target), with_keywords(Built), with_keywords(lambda *a, **k: (a, k)))
target.__kwdefaults__["extra"] = "changed"
print(with_keywords(target), attempt(with_keywords, lambda last: 0))
target.__kwdefaults__ = None
print(attempt(with_keywords, target))


class Callable:
    def __call__(self, value):
        return "instance", value


def call(target):
    return target(2)


print(warm(call, Callable()))
Callable.__call__ = staticmethod(lambda value: ("static", value))
print(call(Callable()))
del Callable.__call__
print(attempt(call, Callable()))


def kind(value):
    return type(value)


def span(stop):
    return list(range(stop))[-1:]


print(warm(kind, 1), kind(1.5), kind(None), warm(span, 3), span(True), attempt(span, 1.5))
type = range = lambda value: "shadowed"
print(kind(1), span(3))
print([call(each) for each in [str, float, bool, abs, [1, 2].count] * 100][-5:])

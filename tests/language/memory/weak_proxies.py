"""A proxy stands for its object while that lives."""

from _weakref import CallableProxyType, ProxyType, getweakrefcount, proxy, ref


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Items(list):
    def __matmul__(self, other):
        return type(other).__name__

    def __index__(self):
        return 1


items = Items([1, 2])
stand_in = proxy(items)
stand_in.tag = "tag"
stand_in[0] = 3
del stand_in[1]
print(items.tag, stand_in, len(stand_in), 3 in stand_in, list(stand_in), bool(stand_in))
print(stand_in + [4], [0] + stand_in, stand_in @ stand_in, stand_in == [3], "ab"[stand_in])
print(type(stand_in) is ProxyType, isinstance(stand_in, Items), stand_in is proxy(items))
print(getweakrefcount(items), ref(items)() is items, list(reversed(stand_in)))
print(type(proxy(show)) is CallableProxyType, proxy(Items)("a"), callable(stand_in))
show(lambda: hash(stand_in))
show(lambda: next(stand_in))
show(lambda: proxy(1))
watcher = proxy(items, lambda dead: print("callback", dead is watcher))
del items
show(lambda: stand_in.tag)
show(lambda: bool(stand_in))
show(lambda: 1 + stand_in)
print(repr(stand_in).endswith("; dead>"))

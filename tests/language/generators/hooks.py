"""The hooks of asynchronous generators, and the origins of coroutines."""
import sys


async def source():
    yield


async def nothing():
    pass


sys.set_asyncgen_hooks(lambda it: print("first", it.__name__), lambda it: print("dropped"))
generator = source()
print(list(anext(generator).__await__()), len(sys.get_asyncgen_hooks()))
del generator

for depth in (0, 1):
    sys.set_coroutine_origin_tracking_depth(depth)
    coroutine = nothing()
    print(coroutine.cr_origin and coroutine.cr_origin[0][1:], coroutine.close())

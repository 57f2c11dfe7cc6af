"""asend, athrow and aclose."""


def step(awaitable):
    try:
        print("suspended at", awaitable.send(None))
    except BaseException as error:
        print(repr(error))
    return awaitable


class Pause:
    def __await__(self):
        yield "pause"


async def source():
    try:
        received = yield "first"
        await Pause()
        yield received
    except KeyError:
        yield "caught"
    finally:
        print("cleanup")


async def stubborn():
    try:
        yield
    except GeneratorExit:
        yield


async def leaks():
    raise StopAsyncIteration
    yield


generator = source()
used = step(anext(generator))
step(used)
pending = step(generator.asend((1, 2)))
print(generator.ag_running, generator.ag_await is not None)
step(anext(generator))
step(pending)
step(generator.athrow(KeyError()))
step(generator.aclose())
step(anext(generator))
step(generator.aclose())
print(generator.ag_frame)
step(source().asend(1))
step(anext(generator := stubborn()))
step(generator.aclose())
step(generator.aclose())
step(anext(leaks()))

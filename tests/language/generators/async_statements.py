"""async for, async with and async comprehensions."""


def run(coroutine):
    try:
        while True:
            print("suspended at", coroutine.send(None))
    except Exception as error:
        print(repr(error))


class Pause:
    def __init__(self, label):
        self.label = label

    def __await__(self):
        yield self.label


class Countdown:
    count = 2

    def __aiter__(self):
        return self

    async def __anext__(self):
        if not self.count:
            raise StopAsyncIteration
        self.count -= 1
        return self.count


class Manager:
    async def __aenter__(self):
        await Pause("enter")
        return "entered"

    async def __aexit__(self, kind, error, traceback):
        await Pause(f"exit {error!r}")
        return True


async def loops(source):
    async for item in source:
        print(item)
    else:
        return [item async for item in Countdown() if not await Pause(item)]


async def manages(manager):
    async with manager as value:
        raise KeyError(value)
    async with manager:
        return "returned"


run(loops(Countdown()))
run(manages(Manager()))
run(loops([]))
run(manages(1))
Countdown.__anext__ = lambda self: 1
run(loops(Countdown()))
Manager.__aenter__ = lambda self: 1
run(manages(Manager()))

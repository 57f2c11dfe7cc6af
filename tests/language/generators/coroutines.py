"""await, and what may be awaited."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Pause:
    def __await__(self):
        return (yield "paused")


class Wrong:
    def __await__(self):
        return 1


async def wait_for(awaitable):
    return await awaitable


async def leaks():
    raise StopIteration


inner = wait_for(Pause())
outer = wait_for(inner)
print(outer.send(None), outer.cr_await is inner, outer.cr_suspended, outer.cr_running)
show(lambda: wait_for(inner).send(None))
show(lambda: outer.send("resumed"))
show(lambda: outer.send(None))
print(outer.cr_frame, outer.close(), list(wait_for(Pause()).__await__()))
show(lambda: wait_for(1).send(None))
show(lambda: wait_for(Wrong()).send(None))
show(lambda: wait_for(n for n in "a").send(None))
show(lambda: leaks().send(None))
show(lambda: wait_for(1).throw(KeyError(1)))
show(lambda: iter(outer))

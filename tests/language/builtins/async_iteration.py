"""aiter and anext."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Pause:
    def __await__(self):
        yield "paused"


async def letters():
    await Pause()
    yield "a"


async def main():
    iterator = aiter(letters())
    print(await anext(iterator, "unused"))
    print(await anext(iterator, "default"))
    try:
        await anext(iterator)
    except StopAsyncIteration:
        print("ended")


print(list(main().__await__()))
show(lambda: aiter([]))
show(lambda: anext([]))

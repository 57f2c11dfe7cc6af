"""What a Task calls on subclasses, and what it leaves alone."""
import asyncio


class Traced(asyncio.Future):
    def cancel(self, reason=None):
        print("cancel", reason)
        return super().cancel(reason)

    def result(self):
        print("result")
        return super().result()

    def add_done_callback(self, callback, **options):
        print("add_done_callback", list(options))
        super().add_done_callback(callback, **options)


class Odd(asyncio.Task):
    __hash__ = None

    def _step(self, *arguments):
        raise AssertionError("this is the subclass's own")

    task_wakeup = _advance = _step


class Iterated:
    def __next__(self):
        raise StopIteration("by __next__")

    def send(self, value):
        raise StopIteration("by send")

    throw = close = __await__ = send


async def wait_for(future):
    return await future


async def main():
    for turns in 0, 1:
        task = asyncio.create_task(wait_for(Traced()))
        for _ in range(turns):
            await asyncio.sleep(0)
        task.cancel("enough")
        await asyncio.wait([task])

    for is_eager in False, True:
        future = asyncio.Future()
        task = Odd(wait_for(future), loop=future.get_loop(), eager_start=is_eager)
        future.get_loop().call_soon(future.set_result, "odd")
        print(await task)
    print(await asyncio.Task(Iterated()), len(asyncio.all_tasks()))

    future = asyncio.Future()
    future.add_done_callback(print, context=None)
    print(future._callbacks[0][1])


class UnhashableLoop(asyncio.SelectorEventLoop):
    __hash__ = None


asyncio.run(main(), loop_factory=UnhashableLoop)

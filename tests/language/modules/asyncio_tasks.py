import asyncio
import contextvars

variable = contextvars.ContextVar("variable", default="outer")


async def answer(value):
    variable.set(value)
    await asyncio.sleep(0)
    return variable.get()


async def stubborn():
    try:
        await asyncio.Event().wait()
    except asyncio.CancelledError as error:
        return error.args, asyncio.current_task().uncancel()


async def main():
    loop = asyncio.get_running_loop()
    print(asyncio.Task.__module__, await asyncio.gather(answer(1), answer((2, 3))), variable.get())

    task = asyncio.create_task(stubborn(), name="stubborn")
    await asyncio.sleep(0)
    print(task in asyncio.all_tasks(), task.cancel("why"), task.cancelling(), await task)

    eager = asyncio.Task(answer(4), loop=loop, eager_start=True)
    print(eager.get_context()[variable], await eager)

    future = loop.create_future()
    loop.call_soon(future.set_exception, StopIteration)
    for misuse in [future, future]:
        try:
            await misuse
        except RuntimeError as error:
            print(type(error.__cause__).__name__)
    try:
        future.set_result(1)
    except asyncio.InvalidStateError:
        print("already done")

    loop.set_exception_handler(lambda loop, details: print(details["message"]))
    loop.create_future().set_exception(KeyError())


asyncio.run(main())

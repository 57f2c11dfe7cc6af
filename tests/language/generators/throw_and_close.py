"""Exceptions that enter a generator."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def guarded():
    try:
        while True:
            try:
                yield "ready"
            except KeyError as error:
                yield f"caught {error!r}"
    finally:
        print("cleanup")


def on_exit(yields):
    try:
        yield
    except GeneratorExit:
        if yields:
            yield
        return "closed"


def started(generator):
    next(generator)
    return generator


generator = started(guarded())
print(generator.throw(KeyError), next(generator), generator.throw(KeyError(1)))
show(lambda: generator.throw(1))
show(lambda: generator.throw(ValueError("through")))
show(lambda: generator.throw(ValueError("finished")))
show(lambda: guarded().throw(KeyError("unstarted")))
print(guarded().close(), started(guarded()).close(), started(on_exit(False)).close())
show(started(on_exit(True)).close)
started(guarded())
print("dropped")

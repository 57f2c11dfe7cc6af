"""send, return values and the states of a generator."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def echo(first):
    received = yield first
    print("running", generator.gi_running)
    show(generator.__next__)
    return [received, (yield), (yield received)]


generator = echo(1)
show(lambda: generator.send(1))
print(generator.gi_suspended, next(generator), generator.gi_suspended, generator.gi_frame.f_lineno)
print(generator.send("a"), generator.send("b"), dict(generator.gi_frame.f_locals))
try:
    generator.send("c")
except StopIteration as stop:
    print(stop.value)
print(generator.gi_frame, list(generator), generator.__name__, generator.gi_code.co_name)


def returns(value):
    return value
    yield


def leaks():
    yield next(iter(()))


for value in (None, (1, 2), StopIteration(3)):
    try:
        next(returns(value))
    except StopIteration as stop:
        print(stop.args)
try:
    next(leaks())
except RuntimeError as error:
    print(error, repr(error.__cause__))

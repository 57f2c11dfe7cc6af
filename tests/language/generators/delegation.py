"""yield from passes everything on."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Delegate:
    def __iter__(self):
        return self

    def __next__(self):
        return "next"

    def send(self, value):
        return f"sent {value}"

    def throw(self, error):
        raise StopIteration(f"stopped by {error!r}")

    def close(self):
        print("closed")


def relay(source):
    yield f"result {(yield from source)}"


def walk(depth):
    if depth:
        yield from walk(depth - 1)
    yield depth
    return depth


print(list(relay(walk(2))), list(relay([1])), sum(walk(300)))
generator = relay(delegate := Delegate())
print(next(generator), generator.send(1), generator.gi_yieldfrom is delegate)
print(generator.throw(KeyError(2)), generator.gi_yieldfrom)
next(generator := relay(relay(Delegate())))
generator.close()
next(generator := relay([1, 2]))
show(lambda: generator.send(1))
next(generator := relay([1, 2]))
show(lambda: generator.throw(KeyError(3)))
show(lambda: next(relay(1)))

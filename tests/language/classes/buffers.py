"""Classes that lend memory through __buffer__."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Lender:
    def __buffer__(self, flags):
        print("lend", flags)
        return memoryview(b"abcd")

    def __release_buffer__(self, view):
        print("release", view.tobytes())


class Watched(bytearray):
    def __release_buffer__(self, view):
        print("release", len(view))


with memoryview(Lender()) as view:
    part = view[1:3]
print(part.tolist())
del part
print(bytes(Lender()), b"a" + Lender())
memoryview(watched := Watched(b"ab")).release()
watched.append(0)
print(b"a".__buffer__(0).readonly, hasattr(bytes, "__release_buffer__"))
show(lambda: b"a".__buffer__(1))
show(lambda: memoryview(type("Wrong", (), {"__buffer__": lambda *given: b""})()))
show(lambda: memoryview("a"))

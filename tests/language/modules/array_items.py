"""What each type code holds."""

from array import array, typecodes


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


for code in "bBhHiIlLqQ":
    bits = 8 * array(code).itemsize
    lowest = -(2 ** (bits - 1)) if code.islower() else 0
    print(array(code, [lowest, lowest + 2**bits - 1, True]))
    for outside in (lowest - 1, lowest + 2**bits):
        show(lambda: array(code, [outside]))
print(typecodes, array("f", [0.1, 1e300]), array("d", [0.1, 2]), array("w", "a€😀"), array("d"))
print(array("h", b"\1\2"), array("i", array("b", [-1])), array("b", iter([1])), array[int])
show(lambda: array("i", [1.0]))
show(lambda: array("w", ["ab"]))
show(lambda: array("w", b"\xff" * 4)[0])
show(lambda: array("i", "ab"))
show(lambda: array("i", b"a"))
show(lambda: array("x"))
show(lambda: array(1))
show(lambda: array("i", items=[]))
show(lambda: hash(array("i")))

import _pickle as pickle
import io


class Point:
    def __init__(self, x):
        self.x = x

    def __repr__(self):
        return f"Point({self.x})"


shared = ["é\n\ud800"]
values = (None, True, 255, -1, -(2**63), 2**70, 1.5, b"\xff", {1}, {"k": Point(2)}, shared, shared)
for protocol in range(6):
    data = pickle.dumps(values, protocol)
    copy = pickle.load(io.BytesIO(data))
    print(len(data), ascii(copy), copy[-1] is copy[-2])
print(pickle.dumps([1, (2, "x"), Point], 2), pickle.dumps({"a": frozenset([1])}))
large = [bytes(70_000), "tail"]
print(pickle.loads(pickle.dumps(large)) == large)

buffers = []
data = pickle.dumps(pickle.PickleBuffer(b"abc"), buffer_callback=buffers.append)
print(data, bytes(pickle.loads(data, buffers=buffers)), memoryview(buffers[0]).obj)
buffers[0].release()
try:
    bytes(buffers[0])
except ValueError as error:
    print(error)

for data in (b"", b"K", b"0.", b"h\x07.", b"\xff", b"\x80\x09", b"(K\x01u"):
    try:
        pickle.loads(data)
    except (pickle.UnpicklingError, EOFError, ValueError) as error:
        print(repr(error))


class Broken:
    def __reduce__(self):
        return 1


try:
    pickle.dumps({"key": [Broken()]})
except pickle.PicklingError as error:
    print(error, error.__notes__)

# One pickler remembers what it wrote, and its memo can be read, moved and cleared.
repeated = ["repeated"]
first_stream, second_stream = io.BytesIO(), io.BytesIO()
first_pickler, second_pickler = pickle.Pickler(first_stream, 2), pickle.Pickler(second_stream, 2)
first_pickler.dump(repeated)
print(sorted(first_pickler.memo.copy().values(), key=lambda entry: entry[0]))
second_pickler.memo = first_pickler.memo
second_pickler.dump(repeated)
second_pickler.memo.clear()
second_pickler.dump(repeated)
print(second_stream.getvalue())
many = [[number] for number in range(3000)]
restored = pickle.loads(pickle.dumps([many, many[::-1]]))
print(all(a is b for a, b in zip(restored[0], reversed(restored[1]))))

import copy
import gc
import weakref

from plane import Drawing, Fill, Path, Shape, Square, Vector, mean


def failure(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


assert mean([1, 2, 4.5]) == 2.5
assert mean((), fallback=-1) == -1
assert failure(mean, 3) == (
    "TypeError: mean() argument 'values' must be an iterable of float, not int"
)

assert Vector(3, 0) + Vector(y=2) * 2 == Vector(3, 4)
assert copy.copy(Vector(3, 4)).length == 5
assert failure(Vector().unit) == "ValueError: a zero vector has no direction"

path, heard = Path(), []
path.listener = heard.append
path.add(Vector(1, 2))
path.add(Vector(3, 4))
assert list(path) == heard == [Vector(1, 2), Vector(3, 4)]
assert memoryview(path).tolist() == [1, 2, 3, 4]

path.listener = path.add  # a cycle
alive = weakref.ref(path)
del path
gc.collect()
assert alive() is None


class Disc(Shape):
    def area(self):
        return 3.14


drawing = Drawing()
drawing.add(Disc())
drawing.add(1.5)
assert type(drawing.largest()) is Disc
drawing.add(Square(2))
drawing.largest().center.x = 5
assert type(drawing.largest()) is Square
assert (drawing.largest().center, drawing.largest().fill) == (Vector(5, 0), Fill.NONE)

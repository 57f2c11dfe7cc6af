"""Type variables in aliases and unions."""
import copy
from typing import Generic, ParamSpec, Protocol, TypeVar, TypeVarTuple, Union, runtime_checkable


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


T, U = TypeVar("T", bound=int), TypeVar("U", default=str, covariant=True)
Rest, P = TypeVarTuple("Rest"), ParamSpec("P")


class Box[Item]:
    pass


@runtime_checkable
class Named(Protocol):
    name: str


box = Box()
box.name = "box"
print(T, U, P.args, T.__module__, T.evaluate_bound(4), dict[T, list[U]].__parameters__)
print(dict[T, list[U]][int], tuple[T, *Rest][int, str, bytes], (T | None)[int], Union[int, "A"])
print(Box[int], Box.__mro__[1] is Generic, isinstance(box, Named), vars(copy.copy(box)))
show(lambda: list[int][int])
show(lambda: list[T][int, int])
show(lambda: TypeVar("V", int))

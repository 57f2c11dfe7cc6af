"""Type parameters, aliases and lazy annotations."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def pick[T: int, *Rest, **Options](value: T) -> Later:
    return T


type Pair[K, V = str] = dict[K, V] | Later


class Record:
    name: str
    later: Later = None


show(lambda: pick.__annotations__)
Later = bytes
print(pick.__type_params__, pick(1).__bound__, pick.__annotations__, Record.__annotations__)
print(Pair, Pair.__value__, Pair.__type_params__[1].__default__, Pair[int], int | None)
print(isinstance(1, str | int), list[int].__origin__, list[int]("a"), (int | str) == (str | int))

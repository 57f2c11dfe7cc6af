"""The iterators of the containers report what is left, and can be rebuilt from `__reduce__`."""
class Squares:
    def __len__(self):
        return 3

    def __getitem__(self, index):
        return [0, 1, 4][index]


def rebuild(iterator):
    function, arguments, *state = iterator.__reduce__()
    copy = function(*arguments)
    if state and state[0] is not None:
        copy.__setstate__(state[0])
    return copy


table = {1: "a", 2: "b", 3: "c"}
ordered = [(1, 2, 3), [1, 2, 3], range(3), range(2**70, 2**70 + 3), table, table.items(), Squares()]
for iterator in [*map(iter, ordered), *map(reversed, ordered), iter({1, 2, 3})]:
    next(iterator)
    print(type(iterator).__name__, iterator.__length_hint__(), list(rebuild(iterator)))
    print(list(iterator), iterator.__length_hint__(), list(rebuild(iterator)))

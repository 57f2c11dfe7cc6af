"""Sorting is stable for every kind of key, and survives keys that misbehave."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def shuffled(count, limit):
    state = 12345
    for _ in range(count):
        state = (state * 1103515245 + 12345) % 2**31
        yield state // 256 % limit


def is_stable(values, key, reverse):
    pairs = sorted(enumerate(values), key=lambda pair: key(pair[1]), reverse=reverse)
    for (index, value), (next_index, next_value) in zip(pairs, pairs[1:]):
        if key(value) == key(next_value):
            if index > next_index:
                return False
        elif (key(value) > key(next_value)) != reverse:
            return False
    return len({index for index, _ in pairs}) == len(values)


inputs = [list(shuffled(count, 50)) for count in (0, 1, 2, 31, 32, 33, 65, 700)]
inputs.append([*range(90), *range(90, 0, -1), *range(40)])
for key in (int, float, str, lambda n: (n % 3, str(n)), lambda n: n * 2**70):
    print([is_stable(values, key, reverse) for values in inputs for reverse in (False, True)])
print(sorted([3, -1.5, True, 2**70, -2]), sorted("bca", reverse=True))

mixed = [*shuffled(100, 1000), "text", *shuffled(100, 1000)]
before = sorted(map(str, mixed))
try:
    mixed.sort()
except TypeError:
    print("nothing lost:", sorted(map(str, mixed)) == before)

items = [3, 1, 2]
show(lambda: items.sort(key=lambda item: items.append(len(items)) or item))
print(items)
show(lambda: items.sort(key=lambda item: 1 / (item - 3)))
print(items)

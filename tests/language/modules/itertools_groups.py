"""batched, pairwise, groupby and tee."""

from itertools import batched, count, groupby, islice, pairwise, tee


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(list(batched("abcde", 2)), list(batched("", 2)), list(pairwise("abc")), list(pairwise("a")))
show(lambda: list(batched("abc", 2, strict=True)))
show(lambda: batched("", 0))

print([(key, list(run)) for key, run in groupby("aabccc")])
print([(key, next(run)) for key, run in groupby(range(7), key=lambda n: n // 3)])
print([list(run) for _, run in list(groupby("aba"))])

ahead, behind = tee(count())
print(sum(islice(ahead, 200)), next(behind), next(behind.__copy__()), next(tee(ahead, 1)[0]))
print(next(ahead), tee("a", 0), [list(each) for each in tee("ab", 5)])
show(lambda: tee([], -1))
reader, _ = tee(iter(lambda: next(reader), None))
show(lambda: next(reader))

# Dropping the reader that lags frees a long list of blocks.
ahead, behind = tee(range(500_000))
print(sum(ahead))
del behind

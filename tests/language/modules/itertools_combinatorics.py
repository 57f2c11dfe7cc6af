"""Products, permutations and combinations."""

from itertools import combinations, combinations_with_replacement, permutations, product


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def words(rows):
    return ["".join(row) for row in rows]


print(words(product("ab", "xyz")), words(product("ab", repeat=2)))
print(list(product()), list(product("ab", "")), list(product(1, repeat=0)))
for select in (permutations, combinations, combinations_with_replacement):
    print(
        words(select("abcd", 2)), words(select("ab", 3)), list(select("", 0)), list(select("", 1))
    )
    show(lambda: select("ab", -1))
print(words(permutations("abc")))
distinct = [row for row in product(range(5), repeat=3) if len(set(row)) == 3]
print(list(permutations(range(5), 3)) == distinct)
show(lambda: permutations("ab", 1.0))
show(lambda: product("a", repeat=-1))
show(lambda: product("a", "b", repeat=2**62))

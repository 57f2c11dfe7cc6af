"""Sets and frozensets, and the order in which sets of ints iterate."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print(set(), frozenset(), {64, 8, 1, 33, -5}, frozenset([3, 1]), set(range(0, 900, 37)))
numbers = {number * 1021 % 4099 for number in range(40)}
for number in list(numbers)[::3]:
    numbers.remove(number)
numbers.update(range(5000, 5100, 16))
print(numbers, numbers.copy(), numbers.pop(), numbers.pop())

left, right = {1, 2, 3, 40}, frozenset({3, 40, 5})
print(left | right, right & left, left - right, right ^ left)
print(left.union([9], [8]), left.intersection([1, 2], [2]), left.difference([1], {2: 0}))
print(left <= left, left < left, left > {1}, left == frozenset(left), left != right)
print(left.issubset(range(50)), left.issuperset([1, 7]), left.isdisjoint([7]))
left &= right
left ^= {3, 6}
left -= {40}
left |= {2}
left.symmetric_difference_update([7, 7])
left.discard(99)
print(left, {1} in {frozenset({1})}, hash(frozenset()), hash(frozenset({1, 2, 3})))


class Bag(set):
    pass


print(Bag(), Bag([1]), type(Bag() | Bag()).__name__, Bag([1]).__reduce__()[1:])
show(set().pop)
show(lambda: left.remove(99))
show(lambda: left.add([]))
show(lambda: left | [1])
show(lambda: hash(left))

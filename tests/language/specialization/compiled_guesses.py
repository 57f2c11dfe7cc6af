"""Cases at the edges of what a compiler takes for granted."""

from hot_calls import attempt, warm


def before_the_start(a, b):
    pair = (a, b)
    try:
        return pair[-3]
    except IndexError:
        return None


print({before_the_start(1, 2) for _ in range(200)})

# Between the two uses of `a`, ever more is learned about other values.
totals = []
for count in range(40, 54):
    lines = ["def total(a, b, t):", " s = len(a)", *(f" s += t[{j}]" for j in range(count))]
    exec("\n".join([*lines, " for x, y in zip(a, b): s += x * y", " return s"]))
    totals.append(warm(globals()["total"], [1], [2], [1] * 99))
print(totals)


def doubled(number, times):
    for _ in range(times):
        number += number
    return number


warm(doubled, 1, 10)
print(doubled(1, 62), doubled(-1, 64), doubled(0.5, 1100), doubled(-0.0, 3), doubled("a", 2))


def ratio(a, b):
    return a / b, a // b, a % b


warm(ratio, 7, 2)
print(ratio(-7, 2), ratio(-(2**62), -1), ratio(0, -5), attempt(ratio, 1, 0))


def order(a, b):
    return a < b, a == b, not a >= b


warm(order, 1.0, 2.0)
print(order(float("nan"), 1.0), order(0.0, -0.0), order(2**53 + 1, 2.0**53), order(1e300, 1e-300))


def reversed_in_place(items):
    last = len(items) - 1
    for i in range(len(items) // 2):
        items[i], items[last - i] = items[last - i], items[i]
    return items


def put(items, index, value):
    items[index] = value
    return items[index]


warm(reversed_in_place, bytearray(b"abcd"))
print(reversed_in_place(bytearray(b"krait")))
data = bytearray(2)
warm(put, data, 1, 255)
print(attempt(put, data, 1, 256), attempt(put, data, 2, 0), put(data, -2, 7), data)

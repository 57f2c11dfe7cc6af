"""Values that stay in variables until they are needed are still read at the right time."""


def warm(function, *arguments):
    results = [repr(function(*arguments)) for _ in range(5)]
    print(*set(results))


def rebinding(x, y):
    a = x + (x := 5)
    x, y = y, x
    x, y, a = a, x, y
    return [x, (x := x + 1), x], y, a


def unpacking(pair):
    pair, other = pair
    first, first = other
    return pair, first


def augmented(items, i):
    items = list(items)
    items[i] += i
    items[i + 1] *= items[i]
    items[-1:] += [i]
    return items


def interrupted(x):
    try:
        return [x, 1, "a", x, [x, 2, 1 // 0]]
    except ZeroDivisionError:
        return [x, (x if x else 0), (lambda *values: values)(x, 1, x, 2, x, 3, x, 4, x, 5, x)]


def suspended(x):
    def generator():
        return x, 1, (yield x), x

    running = generator()
    next(running)
    x = "changed"
    try:
        running.send("sent")
    except StopIteration as stop:
        return stop.value


class Noisy:
    def __init__(self, action):
        self.action = action

    def __del__(self):
        self.action()


def emptied_meanwhile():
    items = ["first" * 2, "second" * 2]
    a = Noisy(items.clear)
    a, b = items
    return a, b, items


def dying_order():
    log = []
    kept = Noisy(lambda: log.append("kept"))
    Noisy(lambda: log.append("temporary")).action
    log.append("between")
    kept = len([kept, Noisy(lambda: log.append("item"))])
    return log


warm(rebinding, 1, 2)
warm(unpacking, ([0], (1, 2)))
warm(augmented, (1, 2, 3), 1)
warm(interrupted, "x")
warm(suspended, "x")
warm(emptied_meanwhile)
warm(dying_order)

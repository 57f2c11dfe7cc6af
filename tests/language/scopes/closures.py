"""Cells, nonlocal and unbound variables."""


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def counter(count):
    def middle():
        def advance():
            nonlocal count
            count += 1

        return advance

    return middle(), lambda: count


def deleted_cell():
    value = 1
    read = lambda: value
    del value
    show(read)
    return value


def read_too_early():
    print(counter)
    counter = 1


def deleted_twice(value):
    del value
    del value


advance, read = counter(5)
advance(), advance()
print(read(), counter(0)[1](), advance.__closure__[0] is read.__closure__[0])
print([each() for each in [lambda: n for n in range(3)]])
print([each() for each in [lambda n=n: n for n in range(3)]])
show(deleted_cell)
show(read_too_early)
show(lambda: deleted_twice(1))

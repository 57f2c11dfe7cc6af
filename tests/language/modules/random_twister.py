from _random import Random


def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


for seed in (0, 42, -42, 2**32, 3**20000, 1.5, (-1, 2)):
    generator = Random(seed)
    print(generator.random(), generator.getrandbits(5), generator.getrandbits(97))

# These draws cross several renewals of the state.
state = generator.getstate()
total = sum(generator.getrandbits(32) for _ in range(2000))
generator.setstate(state)
print(total, total == sum(generator.getrandbits(32) for _ in range(2000)), generator.getrandbits(0))
print(Random().getrandbits(128) != Random().getrandbits(128))
attempt(generator.setstate, state[:-1])
attempt(generator.setstate, state[:-1] + (625,))
attempt(generator.seed, [])

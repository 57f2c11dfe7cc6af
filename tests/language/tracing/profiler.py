import cProfile


def fibonacci(n):
    return abs(n) if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


ticks = iter(range(10**6))
profile = cProfile.Profile(lambda: next(ticks), 1.0)
profile.runcall(lambda: [].append(fibonacci(5)))
profile.create_stats()
for (_, _, name), (outermost, calls, own, total, callers) in sorted(profile.stats.items()):
    print(name, outermost, calls, own, total, sorted(caller[2] for caller in callers))

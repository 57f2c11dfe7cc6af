import krait


def spin(turns):
    for _ in range(turns):
        pass


def count_in_loop():
    place = repr(__file__), spin.__code__.co_firstlineno + 2
    rows = krait.stats()["lines"]
    return sum(row["instructions"] for row in rows if (row["file"], row["line"]) == place)


assert krait.current_backend() == "lines"
spin(100)
assert count_in_loop() == 100

krait.use_backend("quicken")
spin(100)
assert count_in_loop() == 100

krait.use_backend("lines", spin)
spin(50)
assert count_in_loop() == 150

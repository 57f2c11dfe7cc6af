# Float arithmetic, rounding, hashing and text.
def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


inf = float("inf")
nan = float("nan")
for number in [0.0, -0.0, 0.1, 1.5, 1e15, 1e16, 1e-4, 1e-5, 5e-324, 1.7976931348623157e308, -inf]:
    assert float(repr(number)) == number == float.fromhex(number.hex())
    print(number, number.hex(), hash(number), number.is_integer())
for text in [" 1_0.5e1 ", ".5", "5.", "-Infinity", "NaN", "1e999", "1e-999", b"2", "1_.0", "1e", ""]:
    attempt(float, text)
for text in ["0x1.8p1", " -a.8 ", "0x.1p-1070", "1p9999", "0x", "1p"]:
    attempt(float.fromhex, text)
for a, b in [(7.5, 2), (-7.5, 2), (7.5, -2), (-0.0, 1), (1, 0.1), (-1.0, inf), (1.0, 0)]:
    attempt(divmod, a, b)
for a, b in [(2.0, 10), (-8.0, 3), (-1.0, 0.5), (0.0, -1), (2.0, 9999), (nan, 0), (1, nan)]:
    attempt(pow, a, b)
for number, places in [(2.675, 2), (0.5, 0), (-0.4, 0), (25.0, -1), (25.1, -1), (995.0, -1)]:
    attempt(round, number, places)
attempt(round, 1.7e308, -308)
attempt(round, inf)
attempt(round, "a")
print(round(0.5), round(1.5), round(-2.5), round(1e22), round(1.5, 400), round(1.5, -400))
print((0.75).as_integer_ratio(), (-1e20).as_integer_ratio(), (0.0).as_integer_ratio())
print(nan == nan, nan != nan, nan < 1, hash(2.0**80) == hash(2**80), 1e-300 * 1e-5)


class Length(float):
    pass


print(Length("2.5"), type(+Length(1)).__name__, type(Length.fromhex("1")).__name__)

# Complex arithmetic, construction and text.
def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


z = 3 + 4j
print(z, -z, z.conjugate(), abs(z), z * z, z / 2, 2 / z, z - 1, 1 - z, z**2, z**-1, z**0.5)
print(1j, -1j, complex(0, -0.0), complex(1e16, float("nan")), complex(), complex(imag=2))
print(z == 3, 3 + 0j == 3, hash(3 + 0j), hash(z), bool(0j), z.real, z.imag)
print(complex(float("inf"), 1) * 2, 1 / complex(float("inf"), float("inf")))
for text in ["1", "j", "-j", " ( 1.5e1-2J ) ", "1+j", "1_0j", "infj", "1+", "j+1", "1 + 2j", ""]:
    attempt(complex, text)
attempt(lambda: z / 0)
attempt(lambda: 0j**-1)
attempt(lambda: z < z)
attempt(pow, z, 2, 3)
attempt(complex, [])
attempt(complex, "1", 1)


class Point:
    def __complex__(self):
        return 1 + 2j


print(complex(Point()), complex.from_number(2))

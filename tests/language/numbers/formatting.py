# The format-spec mini-language for numbers.
def attempt(function, *arguments, **keywords):
    try:
        print(ascii(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


for spec in ["8", "<8", "*^9", "+08", " d", ",", "010,", "#_b", "#012_X", "#o", "e", ".1%", "n"]:
    print([format(number, spec) for number in (0, -1234, 2**70, True)])
floats = [0.0, -0.001, 2.5, 1234567.891, 1e16, float("inf"), float("nan")]
for spec in ["10", ".3", ".0f", "#.0f", "z.1f", "+.2e", "G", "#g", "012,.2f", ".7_f", "=+9.1%"]:
    print([format(number, spec) for number in floats])
for spec in ["12", ".2f", "+g", "^20.3"]:
    print([format(number, spec) for number in (1j, 1.5 - 2j)])
print(format(65, "3c"), f"{0.1:.30f}")
for spec in [".2", "s", ",x", ",_", "xx", "+c", "z", "."]:
    attempt(format, 1, spec)
attempt(format, 1.0, "d")
attempt(format, 1j, "05")
attempt(format, 1, 2)

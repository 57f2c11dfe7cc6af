import cmath

for name in "sqrt exp log log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh".split():
    print(name, format(getattr(cmath, name)(0.5 - 2j), ".10f"))
print(cmath.sqrt(complex(-4, 0.0)), cmath.sqrt(complex(-4, -0.0)), cmath.log(8, 2))
print(cmath.polar(-2), cmath.rect(cmath.inf, 0), cmath.isclose(1j, 1j + 1e-12), cmath.nanj)
for function, argument in ((cmath.log, 0), (cmath.atanh, 1), (cmath.exp, 1e3), (cmath.sin, "1")):
    try:
        function(argument)
    except (ValueError, OverflowError, TypeError) as error:
        print(repr(error))

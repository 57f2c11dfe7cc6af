"""`match`, `case`, `type` and `_` are names wherever they cannot be keywords."""

match = {1: "one"}
case = _ = 1
match[2]: str = "two"
print(match[case], match[2])

match match:
    case {1: case, **rest}:
        print(case, rest)

match -_, *match:
    case (-1, *_) if case:
        print("sequence")

type = len
print(type(match))

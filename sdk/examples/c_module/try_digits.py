import digits

assert digits.split(1234) == [4, 3, 2, 1]
assert digits.split(base=16, number=255) == [15, 15]
assert digits.split(0) == []

for arguments, message in [
    (["12"], "split() argument 'number' must be int, not str"),
    ([12, 1], "1 is less than 2"),
]:
    try:
        digits.split(*arguments)
    except (TypeError, ValueError) as error:
        assert str(error) == message, error
    else:
        raise AssertionError(arguments)

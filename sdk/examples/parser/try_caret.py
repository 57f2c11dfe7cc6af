# caret: power
side = 5
side ^= 2
assert (2 ^ 10, side) == (1024, 25)
assert eval("2 ^ 10") == 8  # this source has no mark

"""A tuple with named fields."""

from time import struct_time


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


short, full = struct_time(range(9)), struct_time(range(10), {"tm_gmtoff": [60]})
print(short, len(full), short == full == tuple(range(9)), short.tm_zone, full.tm_zone, full.tm_mday)
print(full.__reduce__(), full.__replace__(tm_year=5, tm_zone="Z").__reduce__()[1], full[-2:])
print(struct_time.n_fields, struct_time.n_sequence_fields, struct_time.tm_year)
match full:
    case struct_time(year, month, tm_gmtoff=offset):
        print(year, month, offset)
show(lambda: struct_time(1))
show(lambda: struct_time((1,)))
show(lambda: struct_time(range(12)))
show(lambda: struct_time(range(9), 1))
show(lambda: struct_time(range(10), {"tm_zone": 1}))
show(lambda: full.__replace__(other=1))
show(lambda: setattr(full, "tm_year", 1))
show(lambda: type("Derived", (struct_time,), {}))

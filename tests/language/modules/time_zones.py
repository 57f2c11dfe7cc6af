import gc
import io
import pickle
import struct
import weakref
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo


def zone(rule, changes=(), settings=(), cls=ZoneInfo):
    """From a TZif file of version 2, whose old part is empty."""
    names = b"".join(name + b"\0" for _, _, name in settings)
    counts = struct.pack(">6l", 0, 0, 0, len(changes), len(settings), len(names))
    data = b"TZif2" + bytes(39) + b"TZif2" + bytes(15) + counts
    data += b"".join(struct.pack(">q", moment) for moment, _ in changes)
    data += bytes(setting for _, setting in changes)
    for offset, is_daylight, name in settings:
        data += struct.pack(">lbb", offset, is_daylight, names.index(name + b"\0"))
    return cls.from_file(io.BytesIO(data + names + b"\n" + rule + b"\n"), key="Test")


def show(tzinfo, *fields):
    readings = [datetime(*fields, tzinfo=tzinfo, fold=fold) for fold in (0, 1)]
    print(*(f"{each:%Z %z} {each.dst()}" for each in readings), sep=" | ")


def show_hours(tzinfo, *fields):
    start = datetime(*fields, tzinfo=UTC)
    readings = [(start + timedelta(minutes=30 * step)).astimezone(tzinfo) for step in range(5)]
    print(*(f"{each:%H:%M%Z}/{each.fold}" for each in readings))


# Listed changes, and then a rule: before, in a gap, in a fold, and after.
settings = [(1234, 0, b"LMT"), (3600, 0, b"CET"), (10800, 1, b"MID")]
north = zone(b"CET-1CEST,M3.5.0,M10.5.0/3", [(-86400, 1), (0, 2), (86400, 1)], settings)
for fields in (1900, 1, 1), (1970, 1, 1, 2), (1970, 1, 2, 2), (2030, 3, 31, 2), (2030, 10, 27, 2):
    show(north, *fields)
show_hours(north, 1970, 1, 1, 23, 30)
show_hours(north, 2030, 10, 27, 0)

# The south, negative saving, and saving all year.
show_hours(zone(b"<+1030>-10:30<+11>-11,M10.1.0,M4.1.0"), 2030, 4, 6, 14)
show_hours(zone(b"IST-1GMT0,M10.5.0,M3.5.0/1"), 2030, 10, 27, 0)
show(zone(b"EST5EDT,0/0,J365/25"), 2020, 1, 1)
show(zone(b"AAA3BBB,J60/-1:30,J305/167"), 2024, 2, 29, 23)
print(time(tzinfo=zone(b"<-03>3")).utcoffset(), time(tzinfo=north).utcoffset())

for rule in b"", b"AAA", b"AAA25", b"AAA3BBB", b"AAA3BBB,M13.1.0,M1.1.0", b"<A3", b"AAA3BBB,J0,J1":
    try:
        zone(rule)
    except ValueError:
        print("refused", rule)


class Local(ZoneInfo):
    pass


own = zone(b"UTC0", cls=Local)
print(repr(own), own, repr(north))
try:
    pickle.dumps(north)
except pickle.PicklingError as error:
    print(error)
own.cycle = own
watcher = weakref.ref(own)
del own
gc.collect()
print(watcher())

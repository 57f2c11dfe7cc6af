"""Time zones, folds and timestamps."""

import os
import time as clock
import warnings
from _datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

HOUR = timedelta(hours=1)


def show(action, *arguments):
    try:
        print(repr(action(*arguments)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print("-- fixed zones")
india = timezone(5.5 * HOUR)
print([india, timezone(-HOUR, "west"), timezone(0 * HOUR), timezone.min], timezone.max, UTC)
print(timezone(-timedelta(seconds=1.5)), india == timezone(5.5 * HOUR, "IST"), india.dst(None))
show(timezone, 24 * HOUR)
show(timezone, 5)
show(india.utcoffset, date.min)
show(india.fromutc, datetime.min)
noon = datetime(2024, 6, 1, 12, tzinfo=UTC)
there = noon.astimezone(india)
print(there, there == noon, hash(there) == hash(noon), there - noon, noon.astimezone(UTC) is noon)
print(there.utctimetuple()[:], there.timetuple()[:], there.timetz() == noon.timetz())
print(hash(there.timetz()) == hash(noon.timetz()), noon == noon.replace(tzinfo=None))
show(lambda: noon < datetime.min)
show(lambda: noon - datetime.min)
show(lambda: time() < noon.timetz())
show(datetime.min.replace(tzinfo=india).utctimetuple)

print("-- zones written in Python")


class Answers(tzinfo):
    def __init__(self, answer):
        self.answer = answer

    def utcoffset(self, moment):
        return self.answer

    dst = tzname = utcoffset


for answer in (None, HOUR, 24 * HOUR, "name"):
    value = noon.replace(tzinfo=Answers(answer))
    for action in (value.utcoffset, value.timetz().dst, value.tzname, value.timestamp):
        show(action)
    show(lambda: str(noon.astimezone(Answers(answer))))
show(noon.replace(tzinfo=tzinfo()).utcoffset)


class Repeating(tzinfo):
    """Summer time ends at 02:00."""

    def utcoffset(self, moment):
        return self.dst(moment) + HOUR

    def dst(self, moment):
        return HOUR if (moment.hour, moment.fold) <= (1, 0) else 0 * HOUR


first = datetime(2024, 10, 27, 1, 30, tzinfo=Repeating())
second = first.replace(fold=1)
print(first == second, hash(first) == hash(second), second.timestamp() - first.timestamp())
print(first == first.astimezone(UTC), first <= first.astimezone(UTC), first.timetuple().tm_isdst)

print("-- timestamps")
for stamp in (0, -1.5, 0.0000005, 0.0000015, -1e-7, 0.9999996, 253402300799):
    print(datetime.fromtimestamp(stamp, UTC), datetime.fromtimestamp(stamp, UTC).timestamp())
for stamp in (253402300800, 1e18, 1e30, 2**70, float("nan"), None):
    show(datetime.fromtimestamp, stamp, UTC)
with warnings.catch_warnings(record=True, action="always") as caught:
    print(datetime.utcfromtimestamp(1.25), datetime.utcnow().tzinfo, len(caught))
before = clock.time()
print(before - 1 < datetime.now(india).timestamp() < clock.time() + 1, type(date.today()))

print("-- the local zone")
os.environ["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
clock.tzset()
for local in (datetime(2024, 3, 10, 2, 30), datetime(2024, 11, 3, 1, 30), datetime(2024, 7, 1)):
    for fold in (0, 1):
        stamp = local.replace(fold=fold).timestamp()
        aware = local.replace(fold=fold).astimezone()
        print(stamp, repr(datetime.fromtimestamp(stamp)), aware, aware.tzname())
print(date.fromtimestamp(5 * 3600 - 1e-9), date.fromtimestamp(5 * 3600), noon.astimezone())

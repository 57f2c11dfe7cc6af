"""Dates, times and durations: construction, arithmetic, subclasses and pickles."""

import copy
import pickle
from _datetime import MAXYEAR, MINYEAR, UTC, date, datetime, time, timedelta, timezone


def show(action, *arguments, **keywords):
    try:
        print(repr(action(*arguments, **keywords)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


print("-- durations")
print(MINYEAR, MAXYEAR, timedelta.min, timedelta.max, timedelta.resolution, sep=" | ")
show(timedelta, 1, 2, 3, 4, 5, 6, 7)
show(timedelta, hours=-0.25, microseconds=True)
print([timedelta(microseconds=half / 2).microseconds for half in range(-3, 8)])
show(timedelta, 10**40, -(10**40) * 86400, 0.4, 0.0004)
for days in (10**9, 10**10, 10**40, 1e300, float("nan"), float("inf"), "1"):
    show(timedelta, days)
tick = timedelta.resolution
for span in (timedelta(-3, 7, 11), timedelta(400_000_000, 5, 5)):
    print(span * 2, span * -0.3, 1e-30 * span, span / 2, span / -7.5, span // -7, sep=" | ")
    print(span / tick, span // tick, span % -timedelta(hours=5), divmod(span, timedelta(7)))
    print(span.total_seconds(), -span, abs(span), span - span, span / 10**40, span // -(10**40))
print([(tick * odd / 2).microseconds for odd in (1, 3, 5, -1, -3)], bool(timedelta()), bool(tick))
for zero in (0, 0.0, timedelta()):
    show(lambda: tick / zero)
show(lambda: tick % timedelta())
show(lambda: timedelta.max * 10**30)
show(lambda: -timedelta.max)
show(lambda: 1 / tick)
show(lambda: tick < 1)

print("-- the calendar")
for year in (1, 4, 100, 400, 1900, 2000, 2020, 2021, 9999):
    for day in (date(year, 1, 1), date(year, 3, 1) - timedelta(1), date(year, 12, 31)):
        print(day, day.toordinal(), day.weekday(), tuple(day.isocalendar()), end="; ")
        assert date.fromordinal(day.toordinal()) == day == date.fromisocalendar(*day.isocalendar())
    print(day.timetuple().tm_yday)
print(date.max.isocalendar(), pickle.loads(pickle.dumps(date.max.isocalendar())))
for fields in ((0, 1, 1), (1, 13, 1), (1900, 2, 29), (1.0, 1, 1), (1,), (2000, 1)):
    show(date, *fields)
for fields in ((2021, 53, 1), (2020, 1, 8), (9999, 52, 7), (2**40, 1, 1)):
    show(date.fromisocalendar, *fields)
for field in ({"hour": 24}, {"minute": -1}, {"microsecond": 10**6}, {"fold": 2}, {"tzinfo": 1}):
    show(time, **field)
    show(datetime.min.replace, **field)
show(date.fromordinal, 0)
show(date.fromordinal, 10**7)

print("-- arithmetic and order")
moment = datetime(2024, 2, 28, 23, 59, 59, 999999, fold=1)
print([moment + tick, timedelta(366) + moment, moment - timedelta(59), moment - datetime.min])
print([moment.date(), moment.time(), datetime.combine(moment, time(1, tzinfo=UTC)).timetz()])
print(date.max - date.min, date(2024, 3, 1) - timedelta(hours=23), moment == moment.date())
show(lambda: datetime.max + tick)
show(lambda: date.min - timedelta(1))
show(lambda: moment + timedelta.max)
show(lambda: moment - moment.date())
show(lambda: moment.date() < moment)
print(*sorted([moment, datetime.max, moment - tick, datetime.min]), time(1) < time(1, 0, 0, 1))
print(len({moment, moment.replace(fold=0), moment + tick, tick, tick * 1, time(), time(fold=1)}))
print([copy.replace(moment, day=1), copy.replace(date.min, year=5), copy.replace(time(), fold=1)])

print("-- subclasses")


class Stamp(datetime):
    def __new__(cls, *arguments, **keywords):
        print("new", arguments, keywords)
        return super().__new__(cls, *arguments, **keywords)


class Span(timedelta):
    pass


class Impostor(date):
    def __new__(cls, *fields):
        return super().__new__(cls, *fields) if fields[0] == 2000 else "not a date"


stamp = Stamp(2000, 1, 2, fold=1)
print([stamp.replace(hour=3), tick + stamp, Stamp.fromordinal(5), Stamp.fromtimestamp(0, UTC)])
print([Span(1), Span(1) + Span(2), +Span(), Impostor(2000, 12, 31) + timedelta(1)])


class Fraction(float):
    def as_integer_ratio(self):
        return ratio


for ratio in ((5, 2), (1,), None):
    show(lambda: tick * Fraction())

print("-- pickles")
zone = timezone(timedelta(hours=-5), "EST")
for value in (date(2024, 2, 29), time(1, 2, 3, 456789, zone, fold=1), moment, tick, zone, UTC):
    print(value.__reduce_ex__(2)[1:], value.__reduce_ex__(4)[1:])
    print([pickle.loads(pickle.dumps(value, protocol)) for protocol in (0, 5)])
print(copy.deepcopy(UTC) is UTC, date("\x07\xe8\x02\x1d"))
show(date, "\u20ac\xe8\x02\x1d")
show(datetime, b"\x01" * 10, "EST")
show(date, b"1995")
wild = datetime(b"\xff\xff\x0c" + b"\xff" * 7)
print(repr(wild), wild, wild > datetime.max)

"""Dates and times to and from text."""

from _datetime import UTC, date, datetime, time, timedelta, timezone


def show(action, *arguments):
    try:
        print(ascii(action(*arguments)))
    except Exception as error:
        print(f"{type(error).__name__}: {error!a}")


print("-- writing")
zone = timezone(-timedelta(hours=3, seconds=4, microseconds=5), "50% é")
moment = datetime(987, 6, 5, 4, 3, 2, 1999, zone, fold=1)
for value in (moment, moment.date(), moment.timetz(), datetime(2021, 1, 3, tzinfo=UTC)):
    print(ascii([value, str(value), f"{value}", f"{value:%Y-%m-%d %H:%M:%S.%f%z}"]))
    show(value.strftime, "%G %C %F %y|%:z|%Z|%a %b %j %-d %%Y \ud800\0€ %")
    show(value.strftime, "%A %B %e %I%p %u %U %V %w %W")
print(moment.ctime(), date(2024, 12, 25).ctime(), ascii(moment.strftime("")), sep=" | ")
for precision in ("auto", "hours", "minutes", "seconds", "milliseconds", "microseconds", "days"):
    show(moment.isoformat, "T", precision)
    show(time(1, 2).isoformat, precision)
for separator in ("é", "\ud800", "\0", "ab", 1):
    show(moment.isoformat, separator)
show(moment.strftime, b"%Y")
show(moment.__format__, 1)


class Disguised(date):
    def isoformat(self):
        return "some day"

    def timetuple(self):
        return date(1999, 9, 9).timetuple()


print(Disguised(2000, 1, 1), f"{Disguised(2000, 1, 1):%Y-%m}")

print("-- reading")
for text in "2024-02-29 20240229 2020-W53 2020W537 2021-W53 2023-02-29 2024-0229 2024-2-9".split():
    show(date.fromisoformat, text)
for text in "T04 0405 04:05:06,7 040506.12345678Z 04-0130 04:05+00:00:00.5 24:00 24:01".split():
    show(time.fromisoformat, text)
for text in ("", "4", "04:", "04:0506", "04.5", "04:05:06.", "04Z0", "04+24", "25", "04：05"):
    show(time.fromisoformat, text)
for text in (
    "2024-12-31",
    "2024-12-31T24:00",
    "9999-12-31T24",
    "2024-12-31 01:02:03 +0100",
    "2024-12-31 01:02:03.4 +0100",
    "2024-12-31\ud80001-00:00",
    "2024-12-31T",
    "2020-W01-3T04",
    "2020-W01-0405",
    "2020W01304",
    "2020W013504",
    None,
):
    show(datetime.fromisoformat, text)
show(datetime.strptime, "5 June 2001 7pm +0130", "%d %B %Y %I%p %z")
show(Disguised.strptime, "2001/60", "%Y/%j")
show(time.strptime, "7.25", "%H.%f")
show(date.strptime, "2001", 1)

# CPython goes beyond ISO 8601 in these ways, and no further.
for kind, texts in [
    (datetime, ["2024-01-31 09:30:15,123456789 +0100", "20240131T093015123"]),
    (time, ["09:30:15x+01", "09:30:15xx+01", "09:30:15.123 +01", "09:30.+01", "0930x"]),
    (date, ["2024013109", "202401310", "2024W05130", "2024-W05T3"]),
]:
    for text in texts:
        try:
            print(kind.fromisoformat(text))
        except ValueError as error:
            print(error)

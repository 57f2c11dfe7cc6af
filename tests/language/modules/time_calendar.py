"""Times in calendar terms and as text."""

import time


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


leap_day = time.gmtime(951782400.9)
print(leap_day, leap_day.tm_gmtoff, tuple(time.gmtime(-0.5)))
print(time.asctime(leap_day), "|", time.asctime((12345, 0, 0, 0, 0, 0, 6, 0, 0)))
print(ascii(time.strftime("%Y-%m-%d %a %j %% é\0\ud800%H", leap_day)), repr(time.strftime("")))
print(len(time.strftime("%Y" * 1000, leap_day)), time.mktime(time.localtime(10**9)))
print(time.ctime(10**9) == time.asctime(time.localtime(10**9)), len(time.tzname), time.tzset())
for seconds in (1e100, float("nan"), "a", 2**60):
    show(lambda: time.gmtime(seconds))
for position, value in enumerate((2**40, 13, 32, 24, 60, 62, -3, 400)):
    show(lambda: time.asctime(leap_day[:position] + (value,) + leap_day[position + 1 :]))
show(lambda: time.asctime([]))
show(lambda: time.mktime((1,)))
show(lambda: time.strftime(1))

"""The clocks, and sleep."""

import sys
import time


def show(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


for name in "time monotonic perf_counter process_time thread_time".split():
    info = time.get_clock_info(name)
    seconds, nanoseconds = getattr(time, name)(), getattr(time, name + "_ns")()
    print(type(seconds), type(nanoseconds), info.implementation, info.monotonic, info.adjustable)

before = time.clock_gettime_ns(time.CLOCK_MONOTONIC)
print(time.sleep(0.002), time.sleep(0), time.monotonic_ns() - before >= 2_000_000)
print(time.time() > 1.7e9, 0 < time.clock_getres(time.CLOCK_REALTIME) < 1)
for seconds in (-1, -1e-12, float("nan"), "1", 1e100, 10**30):
    show(lambda: time.sleep(seconds))
show(lambda: time.get_clock_info("sundial"))
show(lambda: time.clock_gettime(99))
show(lambda: time.clock_gettime("a"))

sys.addaudithook(lambda event, arguments: event == "time.sleep" and print(event, arguments))
time.sleep(0.0)

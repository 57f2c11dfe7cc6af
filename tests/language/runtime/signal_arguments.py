"""A number that does not fit is refused, not cut down to another, and lost wake-ups are reported."""
import os
import signal
import sys
import threading

for call in (
    lambda: signal.alarm(2**32),
    lambda: signal.raise_signal(2**32 + signal.SIGCHLD),
    lambda: signal.pthread_kill(threading.get_ident(), 2**32),
    lambda: signal.setitimer(2**32, 0),
    lambda: signal.setitimer(signal.ITIMER_REAL, 1e30),
    lambda: signal.getitimer(2**32),
    lambda: signal.pthread_sigmask(2**32, []),
):
    try:
        print(call())
    except OverflowError:
        print("OverflowError")

reading, writing = os.pipe()
os.set_blocking(reading, False)
sys.unraisablehook = lambda report: print(report.err_msg, report.exc_value.errno)
signal.signal(signal.SIGUSR1, lambda *arguments: print("handled"))
signal.set_wakeup_fd(reading)
signal.raise_signal(signal.SIGUSR1)
signal.set_wakeup_fd(-1)

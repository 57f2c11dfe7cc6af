import faulthandler
import _thread
import signal
import threading

print(signal.getsignal(signal.SIGUSR1) == signal.SIG_DFL)
signal.signal(signal.SIGUSR1, lambda number, frame: print(number, frame.f_code.co_name))
signal.raise_signal(signal.SIGUSR1)


def stop(number, frame):
    raise TimeoutError


def loop():
    while True:
        pass


def iterate():
    for _ in range(2**60):
        pass


def block():
    lock = threading.Lock()
    lock.acquire()
    lock.acquire()


signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGALRM, stop)
for endless in [loop, iterate, block]:
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        endless()
    except TimeoutError:
        print("interrupted", endless.__name__)

for arguments in [(0, stop), (signal.SIGUSR1, "text"), (signal.SIGKILL, stop)]:
    try:
        signal.signal(*arguments)
    except (ValueError, TypeError, OSError) as error:
        print(type(error).__name__)

try:
    _thread.interrupt_main()
except KeyboardInterrupt:
    print("raised at once")

# The handlers of `faulthandler` do not show, so a program can save and restore what was there.
faulthandler.enable()
print(repr(signal.signal(signal.SIGILL, signal.SIG_IGN)))

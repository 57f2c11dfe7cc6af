"""Ctrl-C arrives in the middle of long work, and leaves things in order."""

import textwrap

from support import LauncherTest


class Interrupts(LauncherTest):
    def test_work_on_huge_ints(self):
        source = """
            import signal, sys
            sys.set_int_max_str_digits(0)
            number = (1 << 40_000_000) - 12345
            half, digits, modulus = number >> 20_000_000, '7' * 12_000_000, number >> 39_980_000
            ticks = []
            signal.signal(signal.SIGALRM, lambda *_: ticks.append(1) or len(ticks) == 3 and 1 / 0)
            for job in (lambda: number * number, lambda: number // half, lambda: str(number),
                        lambda: int(digits), lambda: pow(3, modulus, modulus)):
                ticks.clear()
                try:
                    # Work that served no interrupts would see all its ticks as one.
                    signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
                    job()
                except ZeroDivisionError:
                    print('stopped')
                signal.setitimer(signal.ITIMER_REAL, 0)
            print(half * half % 1000003 == pow(half % 1000003, 2, 1000003))
        """
        self.assert_prints(self.krait("-c", textwrap.dedent(source)), "stopped\n" * 5 + "True\n")

    def test_condition_retakes_its_lock(self):
        source = """
            import signal, sys, threading, time
            condition = threading.Condition(getattr(threading, sys.argv[1])())
            def interrupt_the_waiter():
                with condition:
                    condition.notify()
                    time.sleep(0.1)
                    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
                    time.sleep(0.1)
            signal.signal(signal.SIGINT, signal.default_int_handler)
            try:
                with condition:
                    threading.Thread(target=interrupt_the_waiter).start()
                    condition.wait()
            except KeyboardInterrupt:
                print('interrupted', condition.locked())
        """
        for lock in "RLock", "Lock":
            result = self.krait("-c", textwrap.dedent(source), lock)
            self.assert_prints(result, "interrupted False\n")

    def test_handler_closes_the_file_that_is_being_read(self):
        source = """
            import os, signal
            pipe = open(os.pipe()[0], 'rb', buffering=0)
            def reuse_its_number(*arguments):
                pipe.close()
                os.open('/dev/zero', os.O_RDONLY)
            signal.signal(signal.SIGALRM, reuse_its_number)
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            pipe.read(5)
        """
        self.assert_fails(self.krait("-c", textwrap.dedent(source)), 1, "closed file")

    def test_signal_to_no_thread(self):
        result = self.krait("-c", "import signal; signal.pthread_kill(8, 0)")
        self.assert_fails(result, 1, "ProcessLookupError")

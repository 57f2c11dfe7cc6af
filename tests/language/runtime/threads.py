import _thread
import sys
import threading

sys.setswitchinterval(1e-5)
lock = threading.Lock()
total = 0


def add():
    global total
    for _ in range(2000):
        with lock:
            total += 1


workers = [threading.Thread(target=add) for _ in range(4)]
for worker in workers:
    worker.start()
for worker in workers:
    worker.join()
print(total, any(worker.is_alive() for worker in workers))

# A thread that never blocks still lets others run.
done = False


def spin():
    while not done:
        pass


spinner = threading.Thread(target=spin)
spinner.start()
done = True
spinner.join()

print(lock.acquire(), lock.acquire(timeout=0.01), lock.acquire(False), lock.locked())
lock.release()
for misuse in [lock.release, _thread.RLock().release, lambda: lock.acquire(False, 1)]:
    try:
        misuse()
    except (RuntimeError, ValueError) as error:
        print(type(error).__name__, error)


class Noisy:
    def __del__(self):
        print("freed with its thread")


class Local(threading.local):
    def __init__(self, start):
        self.value = start


def use_local():
    print(local.value, hasattr(local, "only_in_main"))
    local.value = Noisy()


local = Local("initial")
local.value = local.only_in_main = "main"
worker = threading.Thread(target=use_local)
worker.start()
worker.join()
print(local.value)

threading.Thread(target=threading.Event().wait, daemon=True).start()
threading.Thread(target=lambda: (threading.main_thread().join(), print("waited for"))).start()

"""A call that blocks lets other threads run, goes on after a signal, and answers Ctrl-C."""

import _queue
import _thread
import fcntl
import os
import select
import signal
import socket
import time

MAIN = _thread.get_ident()


def interrupt(name, block):
    """Only a thread that has the GIL sends signals, and only the third one's handler raises."""
    calls = 0
    is_over = False
    ended = _thread.allocate_lock()
    ended.acquire()

    def handler(number, frame):
        nonlocal calls
        calls += 1
        if calls == 3:
            raise KeyboardInterrupt

    def pester():
        while not is_over:
            time.sleep(0.001)
            signal.pthread_kill(MAIN, signal.SIGUSR1)
        ended.release()

    signal.signal(signal.SIGUSR1, handler)
    _thread.start_new_thread(pester, ())
    try:
        print(name, "returned", block())
    except KeyboardInterrupt:
        print(name, "was interrupted")
    is_over = True
    ended.acquire()


reader, writer = os.pipe()
interrupt("sleep", lambda: time.sleep(60))
interrupt("read", lambda: os.read(reader, 1))
interrupt("readv", lambda: os.readv(reader, [bytearray(1)]))
with open(reader, closefd=False) as text:
    interrupt("readline", text.readline)
    interrupt("read all", text.buffer.read)
interrupt("select", lambda: select.select([reader], [], [], 60))
interrupt("poll", lambda: select.poll().poll(60_000))
with select.epoll() as epoll:
    interrupt("epoll", epoll.poll)
with open(writer, "wb", closefd=False) as binary:
    interrupt("write", lambda: binary.write(bytes(1 << 20)))
    os.read(reader, 1 << 20)

left, right = socket.socketpair()
with left, right:
    interrupt("recv", lambda: left.recv(1))
    interrupt("recvmsg", lambda: left.recvmsg(1))
    left.settimeout(60)
    interrupt("recv with a timeout", lambda: left.recv(1))
    interrupt("sendall", lambda: left.sendall(bytes(1 << 22)))
with socket.create_server(("127.0.0.1", 0)) as server:
    interrupt("accept", server.accept)

lock = _thread.allocate_lock()
lock.acquire()
interrupt("lock", lock.acquire)
interrupt("queue", _queue.SimpleQueue().get)
interrupt("sigtimedwait", lambda: signal.sigtimedwait([signal.SIGUSR2], 60))
other = os.open(f"/proc/self/fd/{reader}", os.O_RDONLY)
fcntl.flock(reader, fcntl.LOCK_EX)
interrupt("flock", lambda: fcntl.flock(other, fcntl.LOCK_EX))

child = os.posix_spawnp("sleep", ["sleep", "60"], os.environ)
interrupt("waitpid", lambda: os.waitpid(child, 0))
interrupt("waitid", lambda: os.waitid(os.P_PID, child, os.WEXITED))
os.kill(child, signal.SIGKILL)
os.waitpid(child, 0)

signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])
print(signal.sigtimedwait([signal.SIGUSR2], 0))
signal.raise_signal(signal.SIGUSR2)
information = signal.sigwaitinfo([signal.SIGUSR2])
print(information.si_signo == signal.SIGUSR2, information.si_pid == os.getpid())
for mask, timeout in ([1 << 100], 0), ([], -1):
    try:
        signal.sigtimedwait(mask, timeout)
    except ValueError:
        print("ValueError")

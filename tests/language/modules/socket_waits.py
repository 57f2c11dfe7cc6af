"""What a socket does around a wait."""

import array
import errno
import os
import select
import signal
import socket


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except OSError as error:
        return errno.errorcode.get(error.errno, type(error).__name__)


def interrupted_by(handler, function, *arguments):
    signal.signal(signal.SIGALRM, lambda number, frame: handler())
    signal.setitimer(signal.ITIMER_REAL, 0.01)
    return attempt(function, *arguments)


def replace(old, new):
    """Closes a file, and gives its number to another."""
    number = old.fileno()
    old.close()
    borrowed.append(os.dup2(new.fileno(), number))


borrowed = []

print("a closed socket's number is not used again")
operations = {
    "recv": lambda end: end.recv(9),
    "recv_into": lambda end: end.recv_into(bytearray(9)),
    "recvmsg": lambda end: end.recvmsg(9),
    "sendall": lambda end: end.sendall(bytes(2_000_000)),
}
for timeout in None, 30:
    for name, operation in operations.items():
        near, far = socket.socketpair()
        other, other_peer = socket.socketpair()
        with far, other, other_peer:
            near.settimeout(timeout)
            other_peer.send(b"private")
            other_peer.setblocking(False)
            result = interrupted_by(lambda old=near, new=other: replace(old, new), operation, near)
            print(name, result, other.recv(9), attempt(other_peer.recv, 9))

first = socket.create_server(("127.0.0.1", 0))
with socket.create_server(("127.0.0.1", 0)) as second:
    with socket.create_connection(second.getsockname()):
        print("accept", interrupted_by(lambda: replace(first, second), first.accept))
for number in borrowed:
    os.close(number)

print("reading no bytes")
near, far = socket.socketpair(type=socket.SOCK_DGRAM)
with near, far:
    print(near.recv(0), near.recv_into(bytearray()), near.recv_into(array.array("i")))
    far.send(b"kept")
    print(near.recv(0), near.recv(9))

print("a duplicate is made blocking")
near, far = socket.socketpair()
with near, far, near.dup() as duplicate:
    near.settimeout(0.01)
    duplicate.setblocking(True)
    print(attempt(near.recv, 1), attempt(near.recvmsg, 1))
with socket.create_server(("127.0.0.1", 0)) as server, server.dup() as duplicate:
    server.settimeout(0.01)
    duplicate.setblocking(True)
    print(attempt(server.accept))

print("ready, yet with nothing of the kind asked for")
with socket.socket(type=socket.SOCK_DGRAM) as end:
    end.bind(("127.0.0.1", 0))
    end.sendto(b"data", end.getsockname())
    end.settimeout(0.01)
    print(attempt(end.recv, 9, socket.MSG_ERRQUEUE))
    for timeout in float("inf"), float("nan"), 1e-12, -0.0:
        try:
            end.settimeout(timeout)
            print(end.gettimeout())
        except (OverflowError, ValueError) as error:
            print(type(error).__name__)

print("poll keeps the order of registration")
poller = select.poll()
for number in 902, 900, 901, 902:
    poller.register(number)
poller.unregister(900)
print(poller.poll(0), attempt(poller.modify, 900, select.POLLIN))

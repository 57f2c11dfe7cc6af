import os
import resource
import socket
import subprocess
import sys
import tempfile

WATCHED = ("socket.", "resource.", "os.lockf", "os.chown", "_posixsubprocess.")
ADDRESS = ("127.0.0.1", 0)


class Refused(Exception):
    pass


def describe(value):
    return type(value).__name__ if isinstance(value, (socket.SocketType, bytes)) else value


def refuse(event, arguments):
    if event.startswith(WATCHED):
        raise Refused(event, *map(describe, arguments))


host = socket.gethostname()
with socket.socket(type=socket.SOCK_DGRAM) as end, tempfile.TemporaryFile() as file:
    number = os.dup2(file.fileno(), 100)
    sys.addaudithook(refuse)
    for function, *arguments in [
        (socket.socket,),
        (socket.SocketType,),
        (end.bind, ADDRESS),
        (end.connect, ADDRESS),
        (end.connect_ex, ADDRESS),
        (end.sendto, b"", 0, ADDRESS),
        (end.sendmsg, []),
        (socket.getaddrinfo, "localhost", 80, socket.AF_INET),
        (socket.gethostbyname, "localhost"),
        (socket.gethostbyname_ex, "localhost"),
        (socket.gethostbyaddr, "127.0.0.1"),
        (socket.getnameinfo, ADDRESS, 0),
        (socket.getservbyname, "http"),
        (socket.getservbyport, 80, "tcp"),
        (socket.gethostname,),
        (socket.sethostname, host),
        (resource.setrlimit, resource.RLIMIT_CORE, [0, 0]),
        (resource.prlimit, 0, resource.RLIMIT_CORE),
        (os.lockf, number, os.F_TEST, 5),
        (os.fchown, number, -1, -1),
        (lambda: subprocess.run(["/bin/true"], env={"A": "b"}, cwd="/"),),
    ]:
        try:
            function(*arguments)
        except Refused as refusal:
            print(*refusal.args)

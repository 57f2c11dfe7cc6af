import fcntl
import posix

FIONREAD = 0x541B
reader, writer = posix.pipe()
fcntl.fcntl(reader, fcntl.F_SETFL, posix.O_NONBLOCK)
print(posix.get_blocking(reader), fcntl.fcntl(reader, fcntl.F_GETFD) == fcntl.FD_CLOEXEC)
posix.write(writer, b"abc")
count = bytearray(4)
print(fcntl.ioctl(reader, FIONREAD, count), count, fcntl.ioctl(reader, FIONREAD, bytes(4)))
fcntl.flock(reader, fcntl.LOCK_EX)
try:
    fcntl.flock(writer, fcntl.LOCK_EX | fcntl.LOCK_NB)
except BlockingIOError:
    print("locked")

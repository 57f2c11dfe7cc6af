import os
import socket

left, right = socket.socketpair()
with left, right:
    left.sendall(b"hello")
    buffer = bytearray(2)
    print(right.recv_into(buffer), buffer, right.recv(10))
    for timeout in [0, 0.01]:
        right.settimeout(timeout)
        try:
            right.recv(1)
        except OSError as error:
            print(type(error).__name__)
print(left.fileno())

with socket.create_server(("127.0.0.1", 0)) as server:
    with socket.create_connection(server.getsockname(), timeout=30) as client:
        accepted, address = server.accept()
        with accepted:
            print(address == client.getsockname(), accepted.family.name, accepted.type.name)
            client.sendall(b"line\n")
            client.shutdown(socket.SHUT_WR)
            with accepted.makefile("rb") as file:
                print(file.read())
    for wrong in [("127.0.0.1", 70000), "127.0.0.1", ("a\0", 1)]:
        try:
            server.bind(wrong)
        except (OverflowError, TypeError) as error:
            print(type(error).__name__)

print(socket.inet_ntop(socket.AF_INET6, socket.inet_pton(socket.AF_INET6, "0:0::1")), socket.htons(1))

left, right = socket.socketpair()
reader, writer = os.pipe()
with left, right:
    socket.send_fds(left, [b"with ", b"a pipe"], [writer])
    data, (copy,), _, _ = socket.recv_fds(right, 100, 1)
os.write(copy, data)
print(os.read(reader, 100))

left, right = socket.socketpair()
with left, right:
    left.send(b"abcde")
    parts = [bytearray(2), bytearray(4)]
    print(right.recvmsg_into(parts)[:3], parts)
    try:
        right.recvmsg_into([b"fixed"])
    except TypeError:
        print("read-only")
print(socket.gethostbyname_ex("127.0.0.1"), (1, "lo") in socket.if_nameindex())

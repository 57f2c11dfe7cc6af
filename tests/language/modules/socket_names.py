import socket


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except (OSError, UnicodeError, TypeError) as error:
        return type(error).__name__


print(attempt(socket.getaddrinfo, "a..b", 80), attempt(socket.gethostbyname, "a" * 64))
print(socket.gethostbyname_ex("127.0.0.1"))
print(socket.gethostbyname(""), socket.gethostbyname("<broadcast>"), socket.gethostbyname("127.1"))

numeric = socket.NI_NUMERICHOST | socket.NI_NUMERICSERV
for address in ("127.0.0.1", 80), ("::1", 80, 0, 0), ("localhost", 80), ("127.0.0.1", 80, 0), ():
    print(attempt(socket.getnameinfo, address, numeric))
print(attempt(socket.getservbyname, "no such service"), attempt(socket.getprotobyname, "nothing"))

with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, socket.NETLINK_ROUTE) as unbound:
    print(unbound.getsockname(), attempt(unbound.bind, 5))
    print(attempt(unbound.setsockopt, socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1, 4))

# Only root may open a packet socket, but any socket can be told to read such addresses.
with socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, 0, socket.socket().detach()) as packet:
    print([attempt(packet.bind, each) for each in (5, ("lo",), ("no such", 0), (1, 0))])

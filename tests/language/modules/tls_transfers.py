"""A write takes every byte."""

import os
import socket
import ssl
import threading

CREDENTIALS = os.path.join(os.path.dirname(__file__), "tls_connections.pem")

server_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
server_context.load_cert_chain(CREDENTIALS)
client_context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
client_context.check_hostname = False
client_context.verify_mode = ssl.CERT_NONE


class Secretive(ssl.SSLSocket):
    def fileno(self):
        raise AssertionError("only the real socket is to be asked")


def shake_hands(*ends):
    for end in ends * 3:
        try:
            end.do_handshake()
        except ssl.SSLWantReadError:
            pass


def wrap_pair():
    near, far = socket.socketpair()
    near.setblocking(False)
    far.setblocking(False)
    return (
        client_context.wrap_socket(near, do_handshake_on_connect=False),
        server_context.wrap_socket(far, server_side=True, do_handshake_on_connect=False),
    )


def receive(end, size):
    data = bytearray()
    while len(data) < size:
        data += end.read(size - len(data))
    return data


up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
client, server = client_context.wrap_bio(down, up), server_context.wrap_bio(up, down, True)
shake_hands(client, server)
print("in memory", client.write(b"x" * 100_000), len(receive(server, 100_000)))

client, server = wrap_pair()
with client, server:
    shake_hands(client, server)
    client.__class__ = Secretive
    server.setblocking(True)
    message = os.urandom(1_000_000)
    received = bytearray()
    while True:
        try:
            print("non-blocking", client.send(message))
            break
        except ssl.SSLWantWriteError:
            received += server.read(16384)
    print(received + receive(server, len(message) - len(received)) == message)

    client.setblocking(True)
    writer = threading.Thread(target=lambda: counts.append(client.write(message)))
    counts = []
    writer.start()
    print("blocking", receive(server, len(message)) == message)
    writer.join()
    print(counts)

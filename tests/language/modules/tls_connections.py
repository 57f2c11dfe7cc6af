import _socket
import _ssl

CREDENTIALS = __file__.removesuffix(".py") + ".pem"
IGNORE_DATES = 0x200000


class Socket(_socket.socket):
    """Unlike its base, it can be weakly referred to."""


server = _ssl._SSLContext(_ssl.PROTOCOL_TLS_SERVER)
server.load_cert_chain(CREDENTIALS)
server._set_alpn_protocols(b"\x02h2")
server.sni_callback = lambda connection, name, context: print("asked for", name)
trusting = _ssl._SSLContext(_ssl.PROTOCOL_TLS_CLIENT)
trusting.load_verify_locations(CREDENTIALS)
trusting.verify_flags |= IGNORE_DATES
trusting._set_alpn_protocols(b"\x02h3\x02h2")


def shake_hands(*ends):
    for end in ends * 3:
        try:
            end.do_handshake()
        except _ssl.SSLWantReadError:
            pass


wary = _ssl._SSLContext(_ssl.PROTOCOL_TLS_CLIENT)
for context, name in (trusting, "elsewhere"), (trusting, "127.0.0.2"), (wary, "localhost"):
    up, down = _ssl.MemoryBIO(), _ssl.MemoryBIO()
    try:
        shake_hands(context._wrap_bio(down, up, False, name), server._wrap_bio(up, down, True))
    except _ssl.SSLCertVerificationError as error:
        print(error.library, error.reason, error.verify_message)

near, far = (Socket(fileno=end.detach()) for end in _socket.socketpair())
near.setblocking(False)
far.setblocking(False)
client, served = trusting._wrap_socket(near, False, "localhost"), server._wrap_socket(far, True)
shake_hands(client, served)
print(client.version(), client.selected_alpn_protocol(), client.getpeercert())
print(client.write(b"hello"), served.read(2), served.pending(), served.read(9))
near.settimeout(0.001)
try:
    client.read(1)
except TimeoutError as error:
    print(error)
far.shutdown(_socket.SHUT_WR)
try:
    client.read(1)
except _ssl.SSLEOFError as error:
    print(error.errno == _ssl.SSL_ERROR_EOF)
near.close()
far.close()

# A session outlives a connection that was dropped.
trusting.maximum_version = _ssl.PROTO_TLSv1_2
server.sni_callback = session = None
for _ in range(2):
    up, down = _ssl.MemoryBIO(), _ssl.MemoryBIO()
    client = trusting._wrap_bio(down, up, False, "localhost", session=session)
    shake_hands(client, server._wrap_bio(up, down, True))
    session, reused = client.session, client.session_reused
    del client
    print(reused)
try:
    server.load_dh_params(CREDENTIALS)
except _ssl.SSLError as error:
    print(error.library, error.reason)

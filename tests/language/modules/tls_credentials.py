import os
import ssl
import tempfile
import threading

CREDENTIALS = os.path.join(os.path.dirname(__file__), "tls_connections.pem")


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except ssl.SSLError as error:
        return error.library, error.reason
    except (OSError, ValueError, AttributeError) as error:
        return type(error).__name__


context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
with tempfile.TemporaryDirectory() as folder:
    for path in folder, os.path.join(folder, "missing"), os.devnull:
        print(attempt(context.load_cert_chain, path), attempt(context.load_verify_locations, path))

    # Another thread must run for this file to have any contents.
    pipe = os.path.join(folder, "pipe")
    os.mkfifo(pipe)
    loader = threading.Thread(target=context.load_verify_locations, args=[pipe])
    loader.start()
    with open(CREDENTIALS) as source, open(pipe, "w") as target:
        target.write(source.read())
    loader.join()
    print(context.cert_store_stats()["x509"])
print(attempt(context.set_ciphers, "AES\0"), attempt(delattr, context, "check_hostname"))


def client_key(hint):
    print("hint", hint)
    return "guest", key


def server_key(identity):
    print("identity", identity)
    return b"shared secret"


server_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
server_context.set_psk_server_callback(server_key, identity_hint="door")
context.set_psk_client_callback(client_key)
context.check_hostname = False
context.verify_mode = ssl.CERT_NONE
for each in context, server_context:
    each.set_ciphers("PSK")
for version, key in [
    (ssl.TLSVersion.TLSv1_3, b"shared secret"),
    (ssl.TLSVersion.TLSv1_2, b"shared secret"),
    (ssl.TLSVersion.TLSv1_2, b"a guess"),
]:
    context.maximum_version = version
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    client, server = context.wrap_bio(down, up), server_context.wrap_bio(up, down, True)
    for end in (client, server) * 2:
        attempt(end.do_handshake)
    print(key, server.version())
print(attempt(context.set_psk_server_callback, server_key))

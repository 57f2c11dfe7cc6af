import _hmac

code = _hmac.new(b"key", b"mes", digestmod="SHA256")
twin = code.copy()
code.update(b"sage")
print(code.name, code.block_size, code.hexdigest(), twin.hexdigest(), type(code) is _hmac.HMAC)
print(code.digest() == _hmac.compute_digest(b"key", b"message", "sha256"))
for name in sorted(dir(_hmac)):
    if name.startswith("compute_") and name != "compute_digest":
        print(name, getattr(_hmac, name)(b"k" * 200, b"message")[:8].hex())
for arguments in ((), ("shake_128",), (None,)):
    try:
        _hmac.new(b"key", None, *arguments)
    except (TypeError, _hmac.UnknownHashError) as error:
        print(type(error).__name__, error)

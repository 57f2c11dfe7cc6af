"""Under a FIPS policy, `usedforsecurity=False` still gives any algorithm."""

import os
import tempfile

POLICY = """
openssl_conf = start
[start]
alg_section = algorithms
[algorithms]
default_properties = fips=yes
"""

with tempfile.NamedTemporaryFile("w") as configuration:
    configuration.write(POLICY)
    configuration.flush()
    os.environ["OPENSSL_CONF"] = configuration.name
    import _hashlib
    import _md5
    import hashlib
    import hmac

print(_hashlib.get_fips_mode(), hashlib.md5(b"data", usedforsecurity=False).hexdigest())
print(_hashlib.new("sha1", usedforsecurity=False).copy().name)
try:
    hashlib.md5()
except ValueError as error:
    print(type(error).__name__)
print(_md5.md5(b"data").hexdigest(), hashlib.new("md5", b"data").hexdigest())
print(hmac.new(b"key", b"data", "md5").hexdigest())

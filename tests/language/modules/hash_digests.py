import _blake2
import _hashlib
import _md5
import _sha2
import _sha3

for hasher in _md5.md5(b"abc"), _sha2.sha256(b"abc"), _sha3.sha3_224(b"abc"), _hashlib.new("sha1"):
    longer = hasher.copy()
    longer.update(b"def")
    print(hasher.name, hasher.digest_size, hasher.hexdigest(), longer.hexdigest()[:16])
print(_sha3.shake_128(b"abc").hexdigest(5))
for blake in _blake2.blake2b, _blake2.blake2s:
    print([blake(b"x" * size, digest_size=6).hexdigest() for size in (0, 64, 128, 129)])
    print(blake(b"x", key=b"k", salt=b"s", person=b"p", node_offset=7, last_node=True).hexdigest())
print(_hashlib.hmac_new(b"", b"text", _hashlib.openssl_md5).hexdigest())
print(_hashlib.pbkdf2_hmac("sha256", b"word", b"salt", 3, 8).hex())
print(_hashlib.scrypt(b"word", salt=b"salt", n=4, r=1, p=1, dklen=8).hex())
print(_hashlib.compare_digest("ab", "ab"), _hashlib.compare_digest(b"a", b"ab"))
for wrong in lambda: _md5.md5("text"), lambda: _hashlib.new("x"), lambda: blake(salt=bytes(9)):
    try:
        wrong()
    except (TypeError, ValueError) as error:
        print(type(error).__name__)

"""HMAC by the name of a hash function, for `hmac`. The work is OpenSSL's, through `_hashlib`."""

import _hashlib
from _collections_abc import Buffer, Callable

HMAC = _hashlib.HMAC

_MISSING = object()
_NAMES = {"md5", "sha1", "sha224", "sha256", "sha384", "sha512"}
_NAMES |= {"sha3_224", "sha3_256", "sha3_384", "sha3_512", "blake2s", "blake2b"}


class UnknownHashError(ValueError):
    """The hash function is not one of this module's."""


def _known(name: object) -> str:
    if isinstance(name, str) and name.lower() in _NAMES:
        try:
            _hashlib.new(name.lower())
        except _hashlib.UnsupportedDigestmodError:
            pass  # A FIPS policy forbids it, so `hmac` must build on a plain hash.
        else:
            return name.lower()
    raise UnknownHashError(f"unsupported hash type: {name!r}")


def new(key: bytes, msg: Buffer | None = None, digestmod: object = _MISSING) -> HMAC:
    """Start an HMAC."""
    if digestmod is _MISSING:
        raise TypeError("new() missing 1 required argument 'digestmod'")
    return _hashlib.hmac_new(key, b"" if msg is None else msg, _known(digestmod))


def compute_digest(key: bytes, msg: Buffer, digest: str) -> bytes:
    """Return the HMAC of a whole message."""
    return _hashlib.hmac_digest(key, msg, _known(digest))


def _computer(name: str) -> Callable[[bytes, Buffer], bytes]:
    def compute(key: bytes, msg: Buffer, /) -> bytes:
        """Return the HMAC of a whole message, by the hash function in this one's name."""
        return _hashlib.hmac_digest(key, msg, name)

    return compute


compute_md5 = _computer("md5")
compute_sha1 = _computer("sha1")
compute_sha224 = _computer("sha224")
compute_sha256 = _computer("sha256")
compute_sha384 = _computer("sha384")
compute_sha512 = _computer("sha512")
compute_sha3_224 = _computer("sha3_224")
compute_sha3_256 = _computer("sha3_256")
compute_sha3_384 = _computer("sha3_384")
compute_sha3_512 = _computer("sha3_512")
compute_blake2s_32 = _computer("blake2s")
compute_blake2b_32 = _computer("blake2b")

"""The codecs of Hong Kong, for `encodings`."""

from _multibytecodec import MultibyteCodec, find_codec  # type: ignore[attr-defined]


def getcodec(name: str, /) -> MultibyteCodec:
    return find_codec("hk", name)

"""The codecs of Korea, for `encodings`."""

from _multibytecodec import MultibyteCodec, find_codec  # type: ignore[attr-defined]


def getcodec(name: str, /) -> MultibyteCodec:
    return find_codec("kr", name)

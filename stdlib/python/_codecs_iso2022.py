"""The codecs of the ISO 2022 family, for `encodings`."""

from _multibytecodec import MultibyteCodec, find_codec  # type: ignore[attr-defined]


def getcodec(name: str, /) -> MultibyteCodec:
    return find_codec("iso2022", name)

import _bz2
import _lzma

data = b"krait " * 5000
chain = [{"id": _lzma.FILTER_DELTA, "dist": 6}, {"id": _lzma.FILTER_LZMA2, "preset": 0}]
for writer, reader in [
    (_bz2.BZ2Compressor(1), _bz2.BZ2Decompressor()),
    (_lzma.LZMACompressor(preset=0), _lzma.LZMADecompressor()),
    (_lzma.LZMACompressor(3, filters=chain), _lzma.LZMADecompressor(3, filters=chain)),
]:
    packed = writer.compress(data) + writer.compress(b"") + writer.flush()
    print(reader.decompress(packed + b"rest", 5), reader.needs_input, reader.eof)
    print(reader.decompress(b"") == data[5:], reader.eof, reader.unused_data)

print(_lzma._decode_filter_properties(_lzma.FILTER_DELTA, _lzma._encode_filter_properties(chain[0])))
for reader in _bz2.BZ2Decompressor(), _lzma.LZMADecompressor():
    try:
        reader.decompress(b"this is not a compressed stream")
    except (OSError, _lzma.LZMAError) as error:
        print(error)
try:
    _lzma.LZMACompressor(preset=-1)
except ValueError as error:
    print(error)

import zlib

data = b"krait " * 10000
packed = zlib.compress(data)
print(zlib.decompress(packed) == data, zlib.crc32(data), zlib.adler32(b"abc", -1))

reader = zlib.decompressobj()
print(reader.decompress(packed + b"rest", 8), reader.eof)
print(len(reader.copy().flush()), len(reader.decompress(reader.unconsumed_tail)), reader.unused_data)

for bits in 15, -15:
    writer = zlib.compressobj(wbits=bits, zdict=b"krait")
    small = writer.compress(b"krait krait") + writer.flush()
    print(zlib.decompressobj(bits, b"krait").decompress(small))
reader = zlib._ZlibDecompressor(-15, b"krait")
print(reader.decompress(small + b"!", 3), reader.needs_input, reader.decompress(b""))
print(reader.eof, reader.unused_data)

for broken in packed[:-1], b"nonsense":
    try:
        zlib.decompress(broken)
    except zlib.error as error:
        print(error)

# Only the last bytes show that a stream is damaged.
reader = zlib.decompressobj()
reader.decompress(packed[:-1] + bytes([packed[-1] ^ 1]), 8)
try:
    reader.flush()
except zlib.error as error:
    print(error)

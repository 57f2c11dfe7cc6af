import _zstd

data = b"krait " * 10000
shared = _zstd.ZstdDict(b"krait krait krait", is_raw=True)
for dictionary in None, shared, shared.as_digested_dict, shared.as_prefix:
    writer = _zstd.ZstdCompressor(1, zstd_dict=dictionary)
    writer.set_pledged_input_size(len(data))
    packed = writer.compress(data) + writer.flush()
    print(_zstd.get_frame_info(packed), _zstd.get_frame_size(packed + b"rest") == len(packed))
    reader = _zstd.ZstdDecompressor(dictionary)
    print(reader.decompress(packed + b"rest", 5), reader.needs_input)
    print(reader.decompress(b"") == data[5:], reader.eof, reader.unused_data)
try:
    _zstd.ZstdDecompressor().decompress(b"this is not a frame")
except _zstd.ZstdError as error:
    print(error)
try:
    _zstd.train_dict(b"", (2**1000,), 100)
except ValueError:
    print("ValueError")

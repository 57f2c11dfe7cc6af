// The module `_bz2`.
#include <bzlib.h>

#include "../support/compression.h"

namespace krait::compression {
namespace {

Result<Progress> interpret(Thread& thread, int code) {
  switch (code) {
    case BZ_OK:
    case BZ_RUN_OK:
      return Progress::kGoesOn;
    case BZ_FINISH_OK:
      return Progress::kHasMore;
    case BZ_STREAM_END:
      return Progress::kEnded;
    case BZ_MEM_ERROR:
      return no_memory(thread);
    case BZ_DATA_ERROR:
    case BZ_DATA_ERROR_MAGIC:
      return raise(thread, OSError, "Invalid data stream");
    default:
      return raise(thread, OSError, "Unrecognized error from libbzip2: {}", code);
  }
}

struct Compressor : Object {
  StreamLock lock;
  bz_stream stream{};
  bool is_flushed = false;

  ~Compressor() { BZ2_bzCompressEnd(&stream); }

  Ref run(Thread& thread, std::string_view input, int action) {
    const auto guard = KR_TRY(lock.acquire(thread, *this));
    if (is_flushed) {
      return raise(thread, ValueError,
                   action == BZ_RUN ? "Compressor has been flushed" : "Repeated call to flush()");
    }
    is_flushed = action == BZ_FINISH;
    const auto step = [&](bool /*is_last*/) {
      const bool is_idle =
          action == BZ_RUN && stream.avail_in == 0;  // the library calls that an error
      const auto compress = [&] { return BZ2_bzCompress(&stream, action); };
      return interpret(thread, is_idle ? BZ_OK : without_gil(thread, compress));
    };
    return make_bytes(thread, KR_TRY(pump(stream, input, kUnlimited, step)).bytes);
  }
};

struct Decompressor : BufferedDecompressor {
  bz_stream stream{};
  bool has_failed = false;  // the library's state is unsafe to use after an error

  ~Decompressor() { BZ2_bzDecompressEnd(&stream); }

  Result<Output> run(Thread& thread, std::string_view& input, size_t limit) {
    if (has_failed) {
      return raise(thread, ValueError, "Decompressor is unusable after a previous error");
    }
    Result<Output> output = pump(stream, input, limit, [&](bool /*is_last*/) {
      return interpret(thread, without_gil(thread, [&] { return BZ2_bzDecompress(&stream); }));
    });
    has_failed = !output.ok();
    return output;
  }
};

Ref make_compressor(Thread& thread, Value cls, std::optional<int> given) {
  const int level = given.value_or(9);
  if (level < 1 || level > 9) {
    return raise(thread, ValueError, "compresslevel must be between 1 and 9");
  }
  RefTo<Compressor> self = KR_TRY(create<Compressor>(thread, cls));
  KR_TRY(interpret(thread, BZ2_bzCompressInit(&self->stream, level, 0, 0)));
  return self;
}

Ref make_decompressor(Thread& thread, Value cls) {
  RefTo<Decompressor> self = KR_TRY(create<Decompressor>(thread, cls));
  KR_TRY(interpret(thread, BZ2_bzDecompressInit(&self->stream, 0, 0)));
  return self;
}

}  // namespace
}  // namespace krait::compression

KRAIT_MODULE(_bz2, module) {
  using namespace krait;
  using namespace krait::compression;
  const TypeBuilder compressor =
      module.type<Compressor>("_bz2.BZ2Compressor", "Compresses data that comes in pieces.");
  compressor.constructor("__new__(cls, compresslevel=9, /)", named<make_compressor>);
  compressor.method("compress(self, data, /)", "Take more data, and return what is ready.",
                    [](Thread& thread, Compressor& self, Buffer data) {
                      return self.run(thread, data.bytes(), BZ_RUN);
                    });
  compressor.method(
      "flush(self, /)", "End the stream, and return the rest.",
      [](Thread& thread, Compressor& self) { return self.run(thread, "", BZ_FINISH); });
  forbid_pickling(compressor);
  const TypeBuilder decompressor =
      module.type<Decompressor>("_bz2.BZ2Decompressor", "Decompresses data that comes in pieces.");
  decompressor.constructor("__new__(cls, /)", named<make_decompressor>);
  define_buffered_decompressor<Decompressor>(decompressor);
}

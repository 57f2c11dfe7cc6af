// The module `zlib`.
#include <krait/exception_class.h>

#include "../support/hashing.h"
#include "streams.h"

namespace krait::compression {
namespace {

constexpr int kDefaultMemoryLevel = 8;

struct Compressor : Object {
  StreamLock lock;
  Deflater deflater;

  Ref run(Thread& thread, std::string_view input, int mode) {
    const auto guard = KR_TRY(lock.acquire(thread, *this));
    return deflater.run(thread, input, mode);
  }
};

// Hands unread input back to its caller, where `FileDecompressor` keeps it.
struct Decompressor : Object {
  StreamLock lock;
  Inflater inflater;
  std::string unused;
  std::string tail;
  bool has_ended = false;
};

struct FileDecompressor : BufferedDecompressor {
  Inflater inflater;

  Result<Output> run(Thread& thread, std::string_view& input, size_t limit) {
    return inflater.run(thread, input, limit);
  }
};

Ref compress_whole(Thread& thread, Buffer data, std::optional<int> level,
                   std::optional<int> window_bits) {
  Deflater deflater;
  const int code =
      deflateInit2(&deflater.stream, level.value_or(Z_DEFAULT_COMPRESSION), Z_DEFLATED,
                   window_bits.value_or(MAX_WBITS), kDefaultMemoryLevel, Z_DEFAULT_STRATEGY);
  if (code != Z_OK) {
    return code == Z_MEM_ERROR ? no_memory(thread)
                               : raise(thread, zlib_error, "Bad compression level");
  }
  return deflater.run(thread, data.bytes(), Z_FINISH);
}

Ref decompress_whole(Thread& thread, Buffer data, std::optional<int> window_bits,
                     std::optional<int64_t> size_hint) {
  if (size_hint.value_or(0) < 0) {
    return raise(thread, ValueError, "bufsize must be non-negative");
  }
  Inflater inflater;
  if (const int code = inflateInit2(&inflater.stream, window_bits.value_or(MAX_WBITS));
      code != Z_OK) {
    return stream_error(thread, inflater.stream, code, "preparing to decompress data");
  }
  std::string_view input = data.bytes();
  const Output output = KR_TRY(inflater.run(thread, input, kUnlimited));
  return output.has_ended
             ? make_bytes(thread, output.bytes)
             : stream_error(thread, inflater.stream, Z_BUF_ERROR, "decompressing data");
}

Ref make_compressor(Thread& thread, std::optional<int> level, std::optional<int> method,
                    std::optional<int> window_bits, std::optional<int> memory_level,
                    std::optional<int> strategy, std::optional<Buffer> dictionary) {
  RefTo<Compressor> self = KR_TRY(create<Compressor>(thread));
  z_stream* stream = &self->deflater.stream;
  const int code =
      deflateInit2(stream, level.value_or(Z_DEFAULT_COMPRESSION), method.value_or(Z_DEFLATED),
                   window_bits.value_or(MAX_WBITS), memory_level.value_or(kDefaultMemoryLevel),
                   strategy.value_or(Z_DEFAULT_STRATEGY));
  if (code != Z_OK) {
    return code == Z_MEM_ERROR ? no_memory(thread)
                               : raise(thread, ValueError, "Invalid initialization option");
  }
  KR_TRY(dictionary ? check_dictionary_size(thread, *dictionary) : Ok);
  if (dictionary &&
      deflateSetDictionary(stream, zlib_data(dictionary->bytes()), dictionary->size) != Z_OK) {
    return raise(thread, ValueError, "Invalid dictionary");
  }
  return self;
}

Status check_copy(Thread& thread, int code) {
  if (code == Z_OK) {
    return Ok;
  }
  return code == Z_MEM_ERROR ? no_memory(thread)
                             : raise(thread, ValueError, "Inconsistent stream state");
}

Ref copy_compressor(Thread& thread, Compressor& self) {
  const auto guard = KR_TRY(self.lock.acquire(thread, self));
  RefTo<Compressor> copy = KR_TRY(create<Compressor>(thread));
  KR_TRY(check_copy(thread, deflateCopy(&copy->deflater.stream, &self.deflater.stream)));
  return copy;
}

Ref copy_decompressor(Thread& thread, Decompressor& self) {
  const auto guard = KR_TRY(self.lock.acquire(thread, self));
  RefTo<Decompressor> copy = KR_TRY(create<Decompressor>(thread));
  KR_TRY(check_copy(thread, inflateCopy(&copy->inflater.stream, &self.inflater.stream)));
  copy->inflater.dictionary = self.inflater.dictionary;
  copy->unused = self.unused;
  copy->tail = self.tail;
  copy->has_ended = self.has_ended;
  return copy;
}

template <class Self, Ref (*Copy)(Thread&, Self&)>
void define_copying(const TypeBuilder& type) {
  type.method("copy(self, /)", "A stream that goes on from here.", named<Copy>);
  type.special("__copy__(self, /)", named<Copy>);
  type.special("__deepcopy__(self, memo, /)",
               [](Thread& thread, Self& self) { return Copy(thread, self); });
  forbid_pickling(type);
}

void define_compressor(const TypeBuilder& type) {
  type.method("compress(self, data, /)", "Take more data, and return what is ready.",
              [](Thread& thread, Compressor& self, Buffer data) {
                return self.run(thread, data.bytes(), Z_NO_FLUSH);
              });
  type.method("flush(self, mode=zlib.Z_FINISH, /)",
              "Return the rest. The default mode ends the stream.",
              [](Thread& thread, Compressor& self, std::optional<int> mode) {
                return mode == Z_NO_FLUSH ? make_bytes(thread, "")
                                          : self.run(thread, "", mode.value_or(Z_FINISH));
              });
  define_copying<Compressor, copy_compressor>(type);
}

Ref decompress_part(Thread& thread, Decompressor& self, std::string_view input, size_t limit) {
  const Output output =
      self.has_ended ? Output{"", true} : KR_TRY(self.inflater.run(thread, input, limit));
  self.has_ended = output.has_ended;
  self.unused += self.has_ended ? input : "";
  self.tail = std::string(self.has_ended ? "" : input);
  return make_bytes(thread, output.bytes);
}

Ref flush_decompressor(Thread& thread, Decompressor& self, std::optional<int64_t> size_hint) {
  if (size_hint.value_or(1) <= 0) {
    return raise(thread, ValueError, "length must be greater than zero");
  }
  const auto guard = KR_TRY(self.lock.acquire(thread, self));
  Ref rest = KR_TRY(decompress_part(thread, self, self.tail, kUnlimited));
  if (self.has_ended) {
    inflateEnd(&self.inflater.stream);
  }
  return rest;
}

void define_decompressor(const TypeBuilder& type) {
  type.method(
      "decompress(self, data, /, max_length=0)",
      "Take more data, and return what is ready, up to max_length bytes.",
      [](Thread& thread, Decompressor& self, Buffer data, std::optional<int64_t> most) -> Ref {
        if (most.value_or(0) < 0) {
          return raise(thread, ValueError, "max_length must be non-negative");
        }
        const auto guard = KR_TRY(self.lock.acquire(thread, self));
        return decompress_part(thread, self, data.bytes(),
                               most.value_or(0) == 0 ? kUnlimited : *most);
      });
  type.method("flush(self, length=zlib.DEF_BUF_SIZE, /)", "Return the rest.",
              named<flush_decompressor>);
  type.property("eof", "Whether the stream has ended.",
                [](Decompressor& self) { return self.has_ended; });
  type.property("unused_data", "What followed the end of the stream.",
                [](Thread& thread, Decompressor& self) { return make_bytes(thread, self.unused); });
  type.property("unconsumed_tail", "The input that max_length left unread, to be passed again.",
                [](Thread& thread, Decompressor& self) { return make_bytes(thread, self.tail); });
  define_copying<Decompressor, copy_decompressor>(type);
}

template <class Self>
Ref make_decompressor(Thread& thread, std::optional<int> window_bits,
                      std::optional<Buffer> dictionary) {
  RefTo<Self> self = KR_TRY(create<Self>(thread));
  KR_TRY(self->inflater.start(thread, window_bits, dictionary));
  return self;
}

// Only the low 32 bits of `start` count.
template <auto Function, int kInitial>
Result<uint64_t> checksum(Thread& thread, Buffer data, Value start) {
  const Ref number = KR_TRY(to_index(thread, start.or_else(Value::from_small_int(kInitial))));
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(number, &scratch);
  const uint32_t low = limbs.count == 0 ? 0 : limbs.data[0];
  return hashing::work_on(thread, data.size, [&] {
    return Function(limbs.negative ? -low : low, zlib_data(data.bytes()), data.size);
  });
}

}  // namespace
}  // namespace krait::compression

KRAIT_MODULE(zlib, module) {
  using namespace krait;
  using namespace krait::compression;
  module.attribute("__doc__", "DEFLATE compression, and its checksums.");
  define_exception_class(module, zlib_error, "zlib.error", "A stream is broken.",
                         {builtin_exception(Exception)});
  define_compressor(define_native_type<Compressor>(module.thread(), "zlib.Compress", nullptr));
  define_decompressor(
      define_native_type<Decompressor>(module.thread(), "zlib.Decompress", nullptr));
  const TypeBuilder buffered = module.type<FileDecompressor>(
      "zlib._ZlibDecompressor", "A decompressor that keeps unread input.");
  buffered.constructor("__new__(cls, /, wbits=15, zdict=b'')",
                       [](Thread& thread, Value /*cls*/, std::optional<int> window_bits,
                          std::optional<Buffer> dictionary) {
                         return make_decompressor<FileDecompressor>(thread, window_bits,
                                                                    std::move(dictionary));
                       });
  define_buffered_decompressor<FileDecompressor>(buffered);
  module.function("compress(data, /, level=Z_DEFAULT_COMPRESSION, wbits=MAX_WBITS)",
                  "Compress all of the data.", named<compress_whole>);
  module.function("decompress(data, /, wbits=MAX_WBITS, bufsize=DEF_BUF_SIZE)",
                  "Decompress a whole stream.", named<decompress_whole>);
  module.function(
      "compressobj(level=Z_DEFAULT_COMPRESSION, method=DEFLATED, wbits=MAX_WBITS, "
      "memLevel=DEF_MEM_LEVEL, strategy=Z_DEFAULT_STRATEGY, zdict=None)",
      "A compressor for data that comes in pieces.", named<make_compressor>);
  module.function("decompressobj(wbits=MAX_WBITS, zdict=b'')",
                  "A decompressor for data that comes in pieces.",
                  named<make_decompressor<Decompressor>>);
  module.function("adler32(data, value=1, /)", "The Adler-32 checksum, going on from value.",
                  named<checksum<adler32_z, 1>>);
  module.function("crc32(data, value=0, /)", "The CRC-32 checksum, going on from value.",
                  named<checksum<crc32_z, 0>>);
  module.attribute("ZLIB_VERSION", ZLIB_VERSION);
  module.attribute("ZLIB_RUNTIME_VERSION", zlibVersion());
  module.attribute("__version__", "1.0");
  define_constants(module, {{"DEFLATED", Z_DEFLATED},
                            {"DEF_MEM_LEVEL", kDefaultMemoryLevel},
                            {"DEF_BUF_SIZE", 1 << 14},
                            KR_NAMED(MAX_WBITS),
                            KR_NAMED(Z_NO_COMPRESSION),
                            KR_NAMED(Z_BEST_SPEED),
                            KR_NAMED(Z_BEST_COMPRESSION),
                            KR_NAMED(Z_DEFAULT_COMPRESSION),
                            KR_NAMED(Z_FILTERED),
                            KR_NAMED(Z_HUFFMAN_ONLY),
                            KR_NAMED(Z_RLE),
                            KR_NAMED(Z_FIXED),
                            KR_NAMED(Z_DEFAULT_STRATEGY),
                            KR_NAMED(Z_NO_FLUSH),
                            KR_NAMED(Z_PARTIAL_FLUSH),
                            KR_NAMED(Z_SYNC_FLUSH),
                            KR_NAMED(Z_FULL_FLUSH),
                            KR_NAMED(Z_FINISH),
                            KR_NAMED(Z_BLOCK),
                            KR_NAMED(Z_TREES)});
}

// The module `_lzma`.
#include <krait/exception_class.h>

#include "filters.h"

namespace krait::compression {
namespace {

enum Format { kAutomatic, kXz, kAlone, kRaw };

constexpr int kUnknownCheck = LZMA_CHECK_ID_MAX + 1;

struct Compressor : Object {
  StreamLock lock;
  lzma_stream stream{};
  bool is_flushed = false;

  ~Compressor() { lzma_end(&stream); }

  Ref run(Thread& thread, std::string_view input, lzma_action action) {
    const auto guard = KR_TRY(lock.acquire(thread, *this));
    if (is_flushed) {
      return raise(thread, ValueError,
                   action == LZMA_RUN ? "Compressor has been flushed" : "Repeated call to flush()");
    }
    is_flushed = action == LZMA_FINISH;
    const auto step = [&](bool /*is_last*/) -> Result<Progress> {
      const lzma_ret code = without_gil(thread, [&] { return lzma_code(&stream, action); });
      const Progress progress = KR_TRY(interpret(thread, code));
      return is_flushed && progress == Progress::kGoesOn ? Progress::kHasMore : progress;
    };
    return make_bytes(thread, KR_TRY(pump(stream, input, kUnlimited, step)).bytes);
  }
};

struct Decompressor : BufferedDecompressor {
  lzma_stream stream{};
  int check = kUnknownCheck;

  ~Decompressor() { lzma_end(&stream); }

  Result<Output> run(Thread& thread, std::string_view& input, size_t limit) {
    return pump(stream, input, limit, [&](bool /*is_last*/) {
      const lzma_ret code = without_gil(thread, [&] { return lzma_code(&stream, LZMA_RUN); });
      if (code == LZMA_GET_CHECK || code == LZMA_NO_CHECK) {
        check = lzma_get_check(&stream);
      }
      return interpret(thread, code);
    });
  }
};

Result<lzma_ret> start_encoder(Thread& thread, lzma_stream* stream, int format, int check,
                               uint32_t preset, const FilterChain* chain) {
  switch (format) {
    case kXz: {
      if (check < 0 || check > LZMA_CHECK_ID_MAX) {
        return LZMA_UNSUPPORTED_CHECK;
      }
      const auto kind = static_cast<lzma_check>(check);
      return chain ? lzma_stream_encoder(stream, chain->filters, kind)
                   : lzma_easy_encoder(stream, preset, kind);
    }
    case kAlone: {
      if (chain && (chain->count != 1 || chain->filters[0].id != LZMA_FILTER_LZMA1)) {
        return raise(thread, ValueError,
                     "Invalid filter chain for FORMAT_ALONE - must be a single LZMA1 filter");
      }
      lzma_options_lzma options{};
      return lzma_lzma_preset(&options, preset)
                 ? LZMA_OPTIONS_ERROR
                 : lzma_alone_encoder(stream, chain ? &chain->options[0].lzma : &options);
    }
    case kRaw:
      if (!chain) {
        return raise(thread, ValueError, "Must specify filters for FORMAT_RAW");
      }
      return lzma_raw_encoder(stream, chain->filters);
    default:
      return raise(thread, ValueError, "Invalid container format: {}", format);
  }
}

Ref make_compressor(Thread& thread, Value cls, std::optional<int> format, std::optional<int> check,
                    Value preset, Value filters) {
  if (format.value_or(kXz) != kXz && check.value_or(-1) != -1 && check != LZMA_CHECK_NONE) {
    return raise(thread, lzma_error, "Integrity checks are only supported by FORMAT_XZ");
  }
  const bool has_filters = !filters.is_absent_or_none();
  if (has_filters && !preset.is_absent_or_none()) {
    return raise(thread, ValueError, "Cannot specify both preset and filter chain");
  }
  const uint32_t level =
      preset.is_absent_or_none() ? LZMA_PRESET_DEFAULT : KR_TRY(to_unsigned(thread, preset));
  FilterChain chain;
  KR_TRY(has_filters ? chain.add_all(thread, filters) : Ok);
  RefTo<Compressor> self = KR_TRY(create<Compressor>(thread, cls));
  const lzma_ret code = KR_TRY(start_encoder(thread, &self->stream, format.value_or(kXz),
                                             check.value_or(-1) == -1 ? LZMA_CHECK_CRC64 : *check,
                                             level, has_filters ? &chain : nullptr));
  KR_TRY(interpret(thread, code));
  return self;
}

Ref make_decompressor(Thread& thread, Value cls, std::optional<int> given_format, Value memory,
                      Value filters) {
  constexpr uint32_t kFlags = LZMA_TELL_ANY_CHECK | LZMA_TELL_NO_CHECK;
  const int format = given_format.value_or(kAutomatic);
  if (format < kAutomatic || format > kRaw) {
    return raise(thread, ValueError, "Invalid container format: {}", format);
  }
  if (format == kRaw && !memory.is_absent_or_none()) {
    return raise(thread, ValueError, "Cannot specify memory limit with FORMAT_RAW");
  }
  const uint64_t limit =
      memory.is_absent_or_none() ? UINT64_MAX : KR_TRY(to_unsigned(thread, memory, UINT64_MAX));
  if ((format == kRaw) == filters.is_absent_or_none()) {
    return raise(thread, ValueError,
                 format == kRaw ? "Must specify filters for FORMAT_RAW"
                                : "Cannot specify filters except with FORMAT_RAW");
  }
  FilterChain chain;
  KR_TRY(format == kRaw ? chain.add_all(thread, filters) : Ok);
  RefTo<Decompressor> self = KR_TRY(create<Decompressor>(thread, cls));
  lzma_stream* stream = &self->stream;
  self->check = format == kAlone || format == kRaw ? LZMA_CHECK_NONE : kUnknownCheck;
  KR_TRY(interpret(thread, format == kAutomatic ? lzma_auto_decoder(stream, limit, kFlags)
                           : format == kXz      ? lzma_stream_decoder(stream, limit, kFlags)
                           : format == kAlone   ? lzma_alone_decoder(stream, limit)
                                                : lzma_raw_decoder(stream, chain.filters)));
  return self;
}

}  // namespace

Result<Progress> interpret(Thread& thread, lzma_ret code) {
  switch (code) {
    case LZMA_OK:
    case LZMA_BUF_ERROR:  // only that a call made no progress
      return Progress::kGoesOn;
    case LZMA_GET_CHECK:
    case LZMA_NO_CHECK:
      return Progress::kHasMore;
    case LZMA_STREAM_END:
      return Progress::kEnded;
    case LZMA_MEM_ERROR:
      return no_memory(thread);
    case LZMA_UNSUPPORTED_CHECK:
      return raise(thread, lzma_error, "Unsupported integrity check");
    case LZMA_MEMLIMIT_ERROR:
      return raise(thread, lzma_error, "Memory usage limit exceeded");
    case LZMA_FORMAT_ERROR:
      return raise(thread, lzma_error, "Input format not supported by decoder");
    case LZMA_OPTIONS_ERROR:
      return raise(thread, lzma_error, "Invalid or unsupported options");
    case LZMA_DATA_ERROR:
      return raise(thread, lzma_error, "Corrupt input data");
    default:
      return raise(thread, lzma_error, "Internal error");
  }
}

}  // namespace krait::compression

#define LZMA_NAMED(name) (krait::IntegerConstant{#name, LZMA_##name})

KRAIT_MODULE(_lzma, module) {
  using namespace krait;
  using namespace krait::compression;
  define_exception_class(module, lzma_error, "_lzma.LZMAError", "A stream or an option is wrong.",
                         {builtin_exception(Exception)});
  const TypeBuilder compressor =
      module.type<Compressor>("_lzma.LZMACompressor", "Compresses data that comes in pieces.");
  compressor.constructor("__new__(cls, /, format=FORMAT_XZ, check=-1, preset=None, filters=None)",
                         named<make_compressor>);
  compressor.method("compress(self, data, /)", "Take more data, and return what is ready.",
                    [](Thread& thread, Compressor& self, Buffer data) {
                      return self.run(thread, data.bytes(), LZMA_RUN);
                    });
  compressor.method(
      "flush(self, /)", "End the stream, and return the rest.",
      [](Thread& thread, Compressor& self) { return self.run(thread, "", LZMA_FINISH); });
  forbid_pickling(compressor);
  const TypeBuilder decompressor = module.type<Decompressor>(
      "_lzma.LZMADecompressor", "Decompresses data that comes in pieces.");
  decompressor.constructor("__new__(cls, /, format=FORMAT_AUTO, memlimit=None, filters=None)",
                           named<make_decompressor>);
  decompressor.property("check", "The stream's integrity check.",
                        [](Decompressor& self) { return self.check; });
  define_buffered_decompressor<Decompressor>(decompressor);
  module.function("is_check_supported(check_id, /)", "Whether liblzma has this integrity check.",
                  [](int check) {
                    return check >= 0 && check <= LZMA_CHECK_ID_MAX &&
                           lzma_check_is_supported(static_cast<lzma_check>(check)) != 0;
                  });
  module.function("_encode_filter_properties(filter, /)", "A filter's options, as bytes.",
                  named<encode_properties>);
  module.function("_decode_filter_properties(filter_id, encoded_props, /)",
                  "The filter that these bytes describe.", named<decode_properties>);
  define_constants(module, {{"FORMAT_AUTO", kAutomatic},
                            {"FORMAT_XZ", kXz},
                            {"FORMAT_ALONE", kAlone},
                            {"FORMAT_RAW", kRaw},
                            {"CHECK_UNKNOWN", kUnknownCheck},
                            LZMA_NAMED(CHECK_NONE),
                            LZMA_NAMED(CHECK_CRC32),
                            LZMA_NAMED(CHECK_CRC64),
                            LZMA_NAMED(CHECK_SHA256),
                            LZMA_NAMED(CHECK_ID_MAX),
                            LZMA_NAMED(FILTER_LZMA1),
                            LZMA_NAMED(FILTER_LZMA2),
                            LZMA_NAMED(FILTER_DELTA),
                            LZMA_NAMED(FILTER_X86),
                            LZMA_NAMED(FILTER_IA64),
                            LZMA_NAMED(FILTER_ARM),
                            LZMA_NAMED(FILTER_ARMTHUMB),
                            LZMA_NAMED(FILTER_POWERPC),
                            LZMA_NAMED(FILTER_SPARC),
                            LZMA_NAMED(MF_HC3),
                            LZMA_NAMED(MF_HC4),
                            LZMA_NAMED(MF_BT2),
                            LZMA_NAMED(MF_BT3),
                            LZMA_NAMED(MF_BT4),
                            LZMA_NAMED(MODE_FAST),
                            LZMA_NAMED(MODE_NORMAL),
                            LZMA_NAMED(PRESET_DEFAULT),
                            LZMA_NAMED(PRESET_EXTREME)});
}

// The compressor and the decompressor.
#include "zstandard.h"

namespace krait::compression {
namespace {

// Gives libzstd's two buffers the shape that `pump` drives.
struct Window {
  char* next_in;
  size_t avail_in;
  char* next_out;
  size_t avail_out;

  template <class Function>
  size_t advance(Thread& thread, Function function) {
    ZSTD_inBuffer input{next_in, avail_in, 0};
    ZSTD_outBuffer output{next_out, avail_out, 0};
    const size_t result = without_gil(thread, [&] { return function(&output, &input); });
    avail_in -= input.pos;
    avail_out -= output.pos;
    return result;
  }
};

struct Compressor : Object {
  StreamLock lock;
  ZSTD_CCtx* context = ZSTD_createCCtx();
  ZSTD_CDict* digested = nullptr;
  RefTo<Dictionary> dictionary;  // a prefix is not copied
  ZSTD_EndDirective last_mode = ZSTD_e_end;

  ~Compressor() {
    ZSTD_freeCCtx(context);
    ZSTD_freeCDict(digested);
  }

  Ref run(Thread& thread, std::string_view input, int given_mode) {
    const auto guard = KR_TRY(lock.acquire(thread, *this));
    const auto mode = static_cast<ZSTD_EndDirective>(given_mode);
    Window window{};
    Result<Output> output = pump(window, input, kUnlimited, [&](bool is_last) -> Result<Progress> {
      const size_t result = window.advance(thread, [&](auto* target, auto* source) {
        return ZSTD_compressStream2(context, target, source, is_last ? mode : ZSTD_e_continue);
      });
      const size_t unflushed = KR_TRY(checked_size(thread, result, "compress Zstandard data"));
      if (!is_last || mode == ZSTD_e_continue) {
        return Progress::kGoesOn;
      }
      return unflushed == 0 ? Progress::kEnded : Progress::kHasMore;
    });
    last_mode = output.ok() ? mode : ZSTD_e_end;
    if (!output.ok()) {
      ZSTD_CCtx_reset(context, ZSTD_reset_session_only);
      return Error{};
    }
    return make_bytes(thread, output.value().bytes);
  }
};

struct Decompressor : BufferedDecompressor {
  ZSTD_DCtx* context = ZSTD_createDCtx();
  RefTo<Dictionary> dictionary;

  ~Decompressor() { ZSTD_freeDCtx(context); }

  Result<Output> run(Thread& thread, std::string_view& input, size_t limit) {
    Window window{};
    return pump(window, input, limit, [&](bool /*is_last*/) -> Result<Progress> {
      const size_t result = window.advance(thread, [&](auto* target, auto* source) {
        return ZSTD_decompressStream(context, target, source);
      });
      if (ZSTD_isError(result)) {
        ZSTD_DCtx_reset(context, ZSTD_reset_session_only);
      }
      return KR_TRY(checked_size(thread, result, "decompress Zstandard data")) == 0
                 ? Progress::kEnded
                 : Progress::kGoesOn;
    });
  }
};

// `given` is a ZstdDict, or a pair of one and its use.
Result<int> read_dictionary(Thread& thread, Value given, RefTo<Dictionary>& slot, int usual) {
  const bool is_pair =
      given.is_tuple() && tuple_items(given).size() == 2 && tuple_items(given)[1].is_int();
  const Value dictionary = is_pair ? tuple_items(given)[0] : given;
  const int use = is_pair ? KR_TRY(to_c_int(thread, tuple_items(given)[1])) : usual;
  if (!is_native<Dictionary>(dictionary) || use < kDigested || use > kPrefix) {
    return raise(thread, TypeError, "zstd_dict argument should be a ZstdDict object.");
  }
  slot = dictionary.as<Dictionary>();
  return use;
}

// Calls `set(key, value)` for each option. `foreign` is the enum of the other direction.
template <class Set>
Status read_options(Thread& thread, Value options, const char* direction, Value own, Value foreign,
                    Set set) {
  if (options.is_absent_or_none()) {
    return Ok;
  }
  if (!options.is_dict()) {
    return raise(thread, TypeError, "argument 'options' must be dict, not {!t}", options);
  }
  return for_each(thread, options, [&](Value key) -> Status {
    if (type_of(key) == foreign) {
      return raise(thread, TypeError, "{} options dictionary key must not be a {!t} attribute",
                   direction, key);
    }
    const int number = KR_TRY(to_c_int(thread, key));
    const int value = KR_TRY(to_c_int(thread, KR_TRY(get_item(thread, options, key))));
    const std::optional<ZSTD_bounds> violated = KR_TRY(set(number, value));
    if (!violated) {
      return Ok;
    }
    if (ZSTD_isError(violated->error)) {
      return raise(thread, ValueError, "invalid {} parameter 'unknown parameter (key {})'",
                   direction, number);
    }
    const Ref name =
        own ? KR_TRY(get_attribute(thread, KR_TRY(call(thread, own, {key})), "name"_name))
            : Ref(key);
    return raise(thread, ValueError,
                 "{} parameter '{}' received an illegal value {}; the valid range is [{}, {}]",
                 direction, name, value, violated->lowerBound, violated->upperBound);
  });
}

using Violation = Result<std::optional<ZSTD_bounds>>;

Status set_level(Thread& thread, Compressor& self, Value given) {
  if (!given.is_int()) {
    return raise(thread, TypeError, "invalid type for level, expected int");
  }
  if (!given.is_small_int() || given.small_int() < ZSTD_minCLevel() ||
      given.small_int() > ZSTD_maxCLevel()) {
    const bool is_shown = given.is_small_int() && std::in_range<int>(given.small_int());
    return raise(thread, ValueError, "illegal compression level{}; the valid range is [{}, {}]",
                 is_shown ? " " + std::to_string(given.small_int()) : "", ZSTD_minCLevel(),
                 ZSTD_maxCLevel());
  }
  ZSTD_CCtx_setParameter(self.context, ZSTD_c_compressionLevel,
                         static_cast<int>(given.small_int()));
  return Ok;
}

Ref make_compressor(Thread& thread, Value cls, Value given_level, Value options, Value dictionary) {
  RefTo<Compressor> self = KR_TRY(create<Compressor>(thread, cls));
  KR_TRY(self->context ? Ok : no_memory(thread));
  int level = ZSTD_CLEVEL_DEFAULT;
  if (!given_level.is_absent_or_none()) {
    if (!options.is_absent_or_none()) {
      return raise(thread, TypeError, "Only one of level or options should be used.");
    }
    const Ref number = KR_TRY(to_index(thread, given_level));
    KR_TRY(set_level(thread, *self, number));
    level = static_cast<int>(number.small_int());
  }
  KR_TRY(read_options(thread, options, "compression", compression_keys, decompression_keys,
                      [&](int key, int value) -> Violation {
                        const auto parameter = static_cast<ZSTD_cParameter>(key);
                        if (key == ZSTD_c_compressionLevel) {
                          KR_TRY(set_level(thread, *self, Value::from_small_int(value)));
                          level = value;
                        }
                        return ZSTD_isError(ZSTD_CCtx_setParameter(self->context, parameter, value))
                                   ? std::optional(ZSTD_cParam_getBounds(parameter))
                                   : std::nullopt;
                      }));
  if (dictionary.is_absent_or_none()) {
    return self;
  }
  const int use = KR_TRY(read_dictionary(thread, dictionary, self->dictionary, kUndigested));
  const std::string& content = self->dictionary->content;
  if (use == kDigested) {
    self->digested = ZSTD_createCDict(content.data(), content.size(), level);
    if (self->digested == nullptr) {
      return raise(thread, zstd_error,
                   "Failed to create a ZSTD_CDict instance from Zstandard dictionary content.");
    }
  }
  KR_TRY(checked_size(thread,
                      use == kDigested
                          ? ZSTD_CCtx_refCDict(self->context, self->digested)
                          : (use == kPrefix ? ZSTD_CCtx_refPrefix : ZSTD_CCtx_loadDictionary)(
                                self->context, content.data(), content.size()),
                      "load the dictionary"));
  return self;
}

Ref make_decompressor(Thread& thread, Value cls, Value dictionary, Value options) {
  RefTo<Decompressor> self = KR_TRY(create<Decompressor>(thread, cls));
  KR_TRY(self->context ? Ok : no_memory(thread));
  if (!dictionary.is_absent_or_none()) {
    const int use = KR_TRY(read_dictionary(thread, dictionary, self->dictionary, kDigested));
    const std::string& content = self->dictionary->content;
    if (ZSTD_isError((use == kPrefix ? ZSTD_DCtx_refPrefix : ZSTD_DCtx_loadDictionary)(
            self->context, content.data(), content.size()))) {
      return raise(thread, zstd_error,
                   "Failed to create a ZSTD_DDict instance from Zstandard dictionary content.");
    }
  }
  KR_TRY(read_options(thread, options, "decompression", decompression_keys, compression_keys,
                      [&](int key, int value) -> Violation {
                        const auto parameter = static_cast<ZSTD_dParameter>(key);
                        return ZSTD_isError(ZSTD_DCtx_setParameter(self->context, parameter, value))
                                   ? std::optional(ZSTD_dParam_getBounds(parameter))
                                   : std::nullopt;
                      }));
  return self;
}

Status pledge(Thread& thread, Compressor& self, Value given) {
  uint64_t size = ZSTD_CONTENTSIZE_UNKNOWN;
  if (!given.is_none()) {
    const Ref number = KR_TRY(to_index(thread, given));
    uint64_t scratch = 0;
    const KrLimbs limbs = int_limbs(number, &scratch);
    size = limbs.count == 0 ? 0 : limbs.data[0];
    if (limbs.negative || limbs.count > 1 || size >= ZSTD_CONTENTSIZE_ERROR) {
      return raise(thread, ValueError, "size argument should be a positive int less than {}",
                   std::to_string(ZSTD_CONTENTSIZE_ERROR));
    }
  }
  const auto guard = KR_TRY(self.lock.acquire(thread, self));
  if (self.last_mode != ZSTD_e_end) {
    return raise(thread, ValueError,
                 "set_pledged_input_size() method must be called when last_mode == FLUSH_FRAME");
  }
  return Status(
      checked_size(thread, ZSTD_CCtx_setPledgedSrcSize(self.context, size), "set the size").ok());
}

}  // namespace

void define_streams(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Compressor>("compression.zstd.ZstdCompressor",
                                                   "Compresses data that comes in pieces.");
  type.constructor("__new__(cls, /, level=None, options=None, zstd_dict=None)",
                   named<make_compressor>);
  type.method("compress(self, /, data, mode=0)", "Take more data, and return what is ready.",
              [](Thread& thread, Compressor& self, Buffer data, std::optional<int> given) -> Ref {
                const int mode = given.value_or(ZSTD_e_continue);
                if (mode < ZSTD_e_continue || mode > ZSTD_e_end) {
                  return raise(
                      thread, ValueError,
                      "mode must be ZstdCompressor.CONTINUE, .FLUSH_BLOCK or .FLUSH_FRAME");
                }
                return self.run(thread, data.bytes(), mode);
              });
  type.method("flush(self, /, mode=2)", "End the block or the frame, and return the rest.",
              [](Thread& thread, Compressor& self, std::optional<int> given) -> Ref {
                const int mode = given.value_or(ZSTD_e_end);
                if (mode != ZSTD_e_flush && mode != ZSTD_e_end) {
                  return raise(thread, ValueError,
                               "mode must be ZstdCompressor.FLUSH_BLOCK or .FLUSH_FRAME");
                }
                return self.run(thread, "", mode);
              });
  type.method("set_pledged_input_size(self, size, /)",
              "Promise the next frame's size, for its header.", named<pledge>);
  type.property("last_mode", "The mode of the last call.",
                [](Compressor& self) { return static_cast<int>(self.last_mode); });
  define_constants(
      type,
      {{"CONTINUE", ZSTD_e_continue}, {"FLUSH_BLOCK", ZSTD_e_flush}, {"FLUSH_FRAME", ZSTD_e_end}});
  forbid_pickling(type);
  const TypeBuilder decompressor = module.type<Decompressor>(
      "compression.zstd.ZstdDecompressor", "Decompresses one frame that comes in pieces.");
  decompressor.constructor("__new__(cls, /, zstd_dict=None, options=None)",
                           named<make_decompressor>);
  define_buffered_decompressor<Decompressor>(decompressor);
}

}  // namespace krait::compression

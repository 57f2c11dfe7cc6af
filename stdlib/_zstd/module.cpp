// Dictionaries, and facts about frames and options.
#include <krait/exception_class.h>
#include <zdict.h>

#include "zstandard.h"

namespace krait::compression {
namespace {

Ref make_dictionary(Thread& thread, Value cls, Buffer content, std::optional<bool> is_raw) {
  if (content.size < 8) {
    return raise(thread, ValueError,
                 "Zstandard dictionary content too short (must have at least eight bytes)");
  }
  RefTo<Dictionary> self = KR_TRY(create<Dictionary>(thread, cls));
  self->content = content.bytes();
  self->id = ZSTD_getDictID_fromDict(content.data, content.size);
  if (self->id == 0 && !is_raw.value_or(false)) {
    return raise(thread, ValueError, "invalid Zstandard dictionary");
  }
  return self;
}

template <DictionaryUse kUse>
Ref used_as(Thread& thread, Dictionary& self) {
  return make_tuple(thread, {self, Value::from_small_int(kUse)});
}

void define_dictionary(const TypeBuilder& type) {
  type.constructor("__new__(cls, dict_content, /, *, is_raw=False)", named<make_dictionary>);
  type.property("dict_id", "Its number, or 0 if it is raw.",
                [](Dictionary& self) { return self.id; });
  type.property("dict_content", "Its bytes.",
                [](Thread& thread, Dictionary& self) { return make_bytes(thread, self.content); });
  type.property("as_digested_dict", "It, to be digested for a level.", named<used_as<kDigested>>);
  type.property("as_undigested_dict", "It, to be loaded as it is.", named<used_as<kUndigested>>);
  type.property("as_prefix", "It, as what precedes the first frame.", named<used_as<kPrefix>>);
  type.special("__len__(self, /)", [](Dictionary& self) { return self.content.size(); });
  type.special("__repr__(self, /)", [](Thread& thread, Dictionary& self) {
    return format(thread, "<ZstdDict dict_id={} dict_size={}>", self.id, self.content.size());
  });
  forbid_pickling(type);
}

// `samples` holds all of the samples, end to end. With a `base`, that is refined.
Ref build_dictionary(Thread& thread, Value base, Value samples, Value sizes, int64_t capacity,
                     int level) {
  if ((base && !base.is_bytes()) || !samples.is_bytes() || !sizes.is_tuple()) {
    return raise(thread, TypeError, "content and samples must be bytes, and sizes a tuple");
  }
  if (capacity <= 0) {
    return raise(thread, ValueError, "dict_size argument should be positive number.");
  }
  const std::string_view all = bytes_data(samples);
  std::vector<size_t> lengths;
  size_t total = 0;
  for (const Value size : tuple_items(sizes)) {
    Result<int64_t> length = to_int64(thread, size);
    KR_TRY(Status(length.ok() || catch_exception(thread, OverflowError)));
    lengths.push_back(length.ok() ? length.value() : SIZE_MAX);
    total += std::min(lengths.back(), all.size() + 1);  // so that it cannot wrap around
  }
  if (total != all.size()) {
    return raise(thread, ValueError,
                 "The samples size tuple doesn't match the concatenation's size.");
  }
  std::string built(capacity, '\0');
  const std::string_view start = base ? bytes_data(base) : "";
  const size_t result = without_gil(thread, [&] {
    return base ? ZDICT_finalizeDictionary(built.data(), built.size(), start.data(), start.size(),
                                           all.data(), lengths.data(), lengths.size(), {level})
                : ZDICT_trainFromBuffer(built.data(), built.size(), all.data(), lengths.data(),
                                        lengths.size());
  });
  built.resize(KR_TRY(checked_size(thread, result, "build the Zstandard dictionary")));
  return make_bytes(thread, built);
}

Ref frame_information(Thread& thread, Buffer frame) {
  const uint64_t size = ZSTD_getFrameContentSize(frame.data, frame.size);
  if (size == ZSTD_CONTENTSIZE_ERROR) {
    return raise(thread, zstd_error,
                 "The data must start with a frame, and be not less than the frame header.");
  }
  return make_tuple(
      thread, {size == ZSTD_CONTENTSIZE_UNKNOWN ? Ref(None) : KR_TRY(make_unsigned(thread, size)),
               Value::from_small_int(ZSTD_getDictID_fromFrame(frame.data, frame.size))});
}

Ref option_bounds(Thread& thread, int key, bool compresses) {
  const ZSTD_bounds bounds = compresses ? ZSTD_cParam_getBounds(static_cast<ZSTD_cParameter>(key))
                                        : ZSTD_dParam_getBounds(static_cast<ZSTD_dParameter>(key));
  KR_TRY(checked_size(thread, bounds.error, "get the parameter's bounds"));
  return make_tuple(
      thread, {Value::from_small_int(bounds.lowerBound), Value::from_small_int(bounds.upperBound)});
}

Status set_key_types(Thread& thread, Value for_compression, Value for_decompression) {
  if (!for_compression.is_type() || !for_decompression.is_type()) {
    return raise(thread, TypeError, "both arguments must be types");
  }
  replace(compression_keys, for_compression);
  replace(decompression_keys, for_decompression);
  return Ok;
}

}  // namespace
}  // namespace krait::compression

KRAIT_MODULE(_zstd, module) {
  using namespace krait;
  using namespace krait::compression;
  define_exception_class(module, zstd_error, "compression.zstd.ZstdError",
                         "libzstd reported an error.", {builtin_exception(Exception)});
  define_dictionary(module.type<Dictionary>("compression.zstd.ZstdDict",
                                            "Data that many small inputs have in common."));
  define_streams(module);
  module.function("train_dict(samples_bytes, samples_sizes, dict_size, /)",
                  "Make a dictionary from samples.",
                  [](Thread& thread, Value samples, Value sizes, int64_t capacity) {
                    return build_dictionary(thread, {}, samples, sizes, capacity, 0);
                  });
  module.function(
      "finalize_dict(custom_dict_bytes, samples_bytes, samples_sizes, dict_size, "
      "compression_level, /)",
      "Make a dictionary from content and samples.", named<build_dictionary>);
  module.function("get_frame_info(frame_buffer)", "A frame's original size and dictionary number.",
                  named<frame_information>);
  module.function("get_frame_size(frame_buffer)", "The size of the frame that starts the data.",
                  [](Thread& thread, Buffer frame) {
                    return checked_size(
                        thread, ZSTD_findFrameCompressedSize(frame.data, frame.size),
                        "measure; the data must be not less than this complete frame");
                  });
  module.function("get_param_bounds(parameter, is_compress)",
                  "An option's lowest and highest value.", named<option_bounds>);
  module.function("set_parameter_types(c_parameter_type, d_parameter_type)",
                  "Register the enums of options.", named<set_key_types>);
  module.attribute("zstd_version", ZSTD_versionString());
  module.attribute("zstd_version_number", ZSTD_versionNumber());
  module.attribute("ZSTD_DStreamOutSize", ZSTD_DStreamOutSize());
  define_constants(module, {KR_NAMED(ZSTD_CLEVEL_DEFAULT),
                            KR_NAMED(ZSTD_c_compressionLevel),
                            KR_NAMED(ZSTD_c_windowLog),
                            KR_NAMED(ZSTD_c_hashLog),
                            KR_NAMED(ZSTD_c_chainLog),
                            KR_NAMED(ZSTD_c_searchLog),
                            KR_NAMED(ZSTD_c_minMatch),
                            KR_NAMED(ZSTD_c_targetLength),
                            KR_NAMED(ZSTD_c_strategy),
                            KR_NAMED(ZSTD_c_enableLongDistanceMatching),
                            KR_NAMED(ZSTD_c_ldmHashLog),
                            KR_NAMED(ZSTD_c_ldmMinMatch),
                            KR_NAMED(ZSTD_c_ldmBucketSizeLog),
                            KR_NAMED(ZSTD_c_ldmHashRateLog),
                            KR_NAMED(ZSTD_c_contentSizeFlag),
                            KR_NAMED(ZSTD_c_checksumFlag),
                            KR_NAMED(ZSTD_c_dictIDFlag),
                            KR_NAMED(ZSTD_c_nbWorkers),
                            KR_NAMED(ZSTD_c_jobSize),
                            KR_NAMED(ZSTD_c_overlapLog),
                            KR_NAMED(ZSTD_d_windowLogMax),
                            KR_NAMED(ZSTD_fast),
                            KR_NAMED(ZSTD_dfast),
                            KR_NAMED(ZSTD_greedy),
                            KR_NAMED(ZSTD_lazy),
                            KR_NAMED(ZSTD_lazy2),
                            KR_NAMED(ZSTD_btlazy2),
                            KR_NAMED(ZSTD_btopt),
                            KR_NAMED(ZSTD_btultra),
                            KR_NAMED(ZSTD_btultra2)});
}

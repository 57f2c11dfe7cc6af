#include "filters.h"

#include <memory>

namespace krait::compression {
namespace {

// Reads options out of a dict, and counts them so that an unknown one shows.
struct OptionReader {
  Thread& thread;
  Value dict;
  size_t taken = 1;  // the id

  template <class Field>
  Status read(Value name, Field& field) {
    static_assert(sizeof field == sizeof(uint32_t));
    const Ref value = KR_TRY(dict_get(thread, dict, name));
    if (!value.is_absent()) {
      const uint32_t number = KR_TRY(to_unsigned(thread, value));
      std::memcpy(&field, &number, sizeof field);  // it may be outside an enum's range
      ++taken;
    }
    return Ok;
  }

  Status read_lzma(lzma_options_lzma& options) {
    uint32_t preset = LZMA_PRESET_DEFAULT;
    KR_TRY(read("preset"_name, preset));
    if (lzma_lzma_preset(&options, preset)) {
      return raise(thread, lzma_error, "Invalid compression preset: {}", preset);
    }
    KR_TRY(read("dict_size"_name, options.dict_size));
    KR_TRY(read("lc"_name, options.lc));
    KR_TRY(read("lp"_name, options.lp));
    KR_TRY(read("pb"_name, options.pb));
    KR_TRY(read("mode"_name, options.mode));
    KR_TRY(read("nice_len"_name, options.nice_len));
    KR_TRY(read("mf"_name, options.mf));
    return read("depth"_name, options.depth);
  }
};

bool is_lzma(lzma_vli id) {
  return id == LZMA_FILTER_LZMA1 || id == LZMA_FILTER_LZMA2;
}

}  // namespace

Result<uint64_t> to_unsigned(Thread& thread, Value value, uint64_t largest) {
  const Ref number = KR_TRY(to_index(thread, value));
  uint64_t scratch = 0;
  const KrLimbs limbs = int_limbs(number, &scratch);
  if (limbs.negative) {
    return raise(thread, ValueError, "Cannot convert negative int");
  }
  if (limbs.count > 1 || (limbs.count == 1 && limbs.data[0] > largest)) {
    return raise(thread, OverflowError, "{} is out of range", number);
  }
  return limbs.count == 0 ? 0 : limbs.data[0];
}

Status FilterChain::add(Thread& thread, Value specifier) {
  if (KR_TRY(find_attribute(thread, specifier, "keys"_name)).is_absent()) {
    return raise(thread, TypeError, "Filter specifier must be a dict or dict-like object");
  }
  const Ref dict = KR_TRY(make_dict(thread));
  KR_TRY(dict_update(thread, dict, specifier));
  const Ref given_id = KR_TRY(dict_get(thread, dict, "id"_name));
  if (given_id.is_absent()) {
    return raise(thread, ValueError, "Filter specifier must have an \"id\" entry");
  }
  const lzma_vli id = KR_TRY(to_unsigned(thread, given_id, UINT64_MAX));
  OptionReader reader{thread, dict};
  Options& own = options[count];
  if (is_lzma(id)) {
    KR_TRY(reader.read_lzma(own.lzma));
  } else if (id == LZMA_FILTER_DELTA) {
    own.delta = {LZMA_DELTA_TYPE_BYTE, 1};
    KR_TRY(reader.read("dist"_name, own.delta.dist));
  } else if (id >= LZMA_FILTER_X86 && id <= LZMA_FILTER_SPARC) {
    own.branch = {};
    KR_TRY(reader.read("start_offset"_name, own.branch.start_offset));
  } else {
    return raise(thread, ValueError, "Invalid filter ID: {}", given_id);
  }
  if (reader.taken != dict_size(dict)) {
    return raise(thread, ValueError, "Invalid filter specifier for {} filter",
                 is_lzma(id)               ? "LZMA"
                 : id == LZMA_FILTER_DELTA ? "delta"
                                           : "BCJ");
  }
  filters[count] = {id, &own};
  filters[++count].id = LZMA_VLI_UNKNOWN;
  return Ok;
}

Status FilterChain::add_all(Thread& thread, Value specifiers) {
  const int64_t length = KR_TRY(length_of(thread, specifiers));
  if (length > LZMA_FILTERS_MAX) {
    return raise(thread, lzma_error, "Too many filters - liblzma supports a maximum of {}",
                 LZMA_FILTERS_MAX);
  }
  if (specifiers.is_dict()) {
    return raise(thread, TypeError, "dict is not a sequence");
  }
  for (int64_t i = 0; i < length; ++i) {
    KR_TRY(add(thread, KR_TRY(get_item(thread, specifiers, Value::from_small_int(i)))));
  }
  return Ok;
}

Ref encode_properties(Thread& thread, Value specifier) {
  FilterChain chain;
  KR_TRY(chain.add(thread, specifier));
  uint32_t size = 0;
  KR_TRY(interpret(thread, lzma_properties_size(&size, chain.filters)));
  std::string bytes(size, '\0');
  KR_TRY(interpret(
      thread, lzma_properties_encode(chain.filters, reinterpret_cast<uint8_t*>(bytes.data()))));
  return make_bytes(thread, bytes);
}

Ref decode_properties(Thread& thread, Value id, Buffer encoded) {
  lzma_filter filter{KR_TRY(to_unsigned(thread, id, UINT64_MAX)), nullptr};
  KR_TRY(interpret(
      thread,
      lzma_properties_decode(&filter, nullptr, static_cast<uint8_t*>(encoded.data), encoded.size)));
  const std::unique_ptr<void, void (*)(void*)> options(filter.options, std::free);
  Ref dict = KR_TRY(make_dict(thread));
  const auto put = [&](Value name, uint64_t number) -> Status {
    return dict_set(thread, dict, name, KR_TRY(make_unsigned(thread, number)));
  };
  KR_TRY(put("id"_name, filter.id));
  if (is_lzma(filter.id)) {
    const auto& lzma = *static_cast<lzma_options_lzma*>(options.get());
    if (filter.id == LZMA_FILTER_LZMA1) {
      KR_TRY(put("lc"_name, lzma.lc));
      KR_TRY(put("lp"_name, lzma.lp));
      KR_TRY(put("pb"_name, lzma.pb));
    }
    KR_TRY(put("dict_size"_name, lzma.dict_size));
  } else if (filter.id == LZMA_FILTER_DELTA) {
    KR_TRY(put("dist"_name, static_cast<lzma_options_delta*>(options.get())->dist));
  } else if (options) {
    KR_TRY(put("start_offset"_name, static_cast<lzma_options_bcj*>(options.get())->start_offset));
  }
  return dict;
}

}  // namespace krait::compression

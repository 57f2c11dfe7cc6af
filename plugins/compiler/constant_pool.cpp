#include "constant_pool.h"

#include <cmath>
#include <span>

namespace krait {
namespace {

// Such a string is likely to be used as an attribute or a key, where interning pays.
bool looks_like_name(std::string_view text) {
  return std::ranges::all_of(text, [](char each) {
    return (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z') ||
           (each >= '0' && each <= '9') || each == '_';
  });
}

std::string_view memory_at(const void* start, size_t size) {
  return {static_cast<const char*>(start), size};
}

std::string_view memory_of(const Str& str) {
  return memory_at(str.data(), str.length * str.width);
}

std::string_view memory_of(const Tuple& tuple) {
  return memory_at(tuple.items().data(), tuple.payload_size());
}

}  // namespace

Result<Fingerprint> ConstantPool::fingerprint_of(Thread& thread, Value value) {
  const uint8_t kind = value.object()->kind;
  switch (kind) {
    case KR_KIND_STR:
      return Fingerprint{memory_of(value.as<Str>()), kind, value.as<Str>().width};
    case KR_KIND_BYTES:
      return Fingerprint{value.as<Bytes>().view(), kind};
    case KR_KIND_TUPLE:
      return Fingerprint{memory_of(value.as<Tuple>()), kind};
    case KR_KIND_SLICE:
      return Fingerprint{memory_at(&value.as<Slice>().start, 3 * sizeof(Value)), kind};
    case KR_KIND_FLOAT:
      return Fingerprint{memory_at(&value.as<Float>().value, sizeof(double)), kind};
    case KR_KIND_INT: {
      const Int& number = value.as<Int>();
      const size_t size = sizeof number.signed_count + number.payload_size();
      return Fingerprint{memory_at(&number.signed_count, size), kind};
    }
    case KR_KIND_FROZENSET: {
      Tuple& items = KR_TRY(hold(to_tuple(thread, value))).as<Tuple>();
      std::ranges::sort(std::span(items.slots(), items.size), {}, &Value::bits);
      return Fingerprint{memory_of(items), kind};
    }
    default:
      return Fingerprint{memory_of(KR_TRY(hold(repr_of(thread, value))).as<Str>()), kind};
  }
}

Value ConstantPool::keep(Thread& thread, Ref value) {
  if (!value.is_heap()) {
    return value;
  }
  if (value.is<Str>() && value.as<Str>().is_ascii && looks_like_name(memory_of(value.as<Str>()))) {
    return hold(intern_str(thread, value));
  }
  if (value.is<Code>() || (value.is<Float>() && std::isnan(float_value(value)))) {
    return hold(std::move(value));
  }
  Result<Fingerprint> fingerprint = fingerprint_of(thread, value);
  if (!fingerprint.ok()) {
    return {};
  }
  const size_t number = fingerprints_.add(fingerprint.value());
  if (number == distinct_.size()) {
    distinct_.push_back(std::move(value));
  }
  return distinct_[number];
}

Value ConstantPool::keep_str(Thread& thread, std::string_view text) {
  return looks_like_name(text) ? hold(intern(thread, text)) : keep(thread, make_str(thread, text));
}

}  // namespace krait

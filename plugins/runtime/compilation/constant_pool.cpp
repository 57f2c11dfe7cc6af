#include "compilation/constant_pool.h"

#include <cctype>
#include <cmath>

namespace krait {
namespace {

// Such a string is likely to be used as an attribute or a key, where interning pays.
bool looks_like_name(const Str& str) {
  const std::string_view text(static_cast<const char*>(str.data()), str.length);
  return str.is_ascii &&
         std::ranges::all_of(text, [](char each) { return each == '_' || std::isalnum(each); });
}

std::string bytes_of(Items items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Value)};
}

// Bytes that are equal only for interchangeable values of one kind. Items count by identity.
Result<std::string> fingerprint_of(Thread& thread, Value value) {
  switch (value.object()->kind) {
    case KR_KIND_STR: {
      const Ref encoded = KR_TRY(encode_str(thread, value, "utf-8", "surrogatepass"));
      return std::string(bytes_data(encoded));
    }
    case KR_KIND_BYTES:
      return std::string(bytes_data(value));
    case KR_KIND_TUPLE:
      return bytes_of(tuple_items(value));
    case KR_KIND_SLICE:
      return bytes_of({value.as<Slice>().start, value.as<Slice>().stop, value.as<Slice>().step});
    case KR_KIND_FROZENSET: {
      const Ref tuple = KR_TRY(to_tuple(thread, value));
      std::vector<Value> items(tuple_items(tuple).begin(), tuple_items(tuple).end());
      std::ranges::sort(items, {}, &Value::bits);
      return bytes_of(items);
    }
    case KR_KIND_INT: {
      const Int& number = value.as<Int>();
      return std::string(reinterpret_cast<const char*>(&number.signed_count),
                         sizeof number.signed_count + number.payload_size());
    }
    default: {
      const Ref text = KR_TRY(repr_of(thread, value));
      return std::string(KR_TRY(str_text(thread, text)));
    }
  }
}

}  // namespace

Value ConstantPool::keep(Thread& thread, Ref value) {
  if (!value.is_heap()) {
    return value;
  }
  if (value.is<Str>() && looks_like_name(value.as<Str>())) {
    return hold(intern_str(thread, value));
  }
  if (value.is<Code>() || (value.is<Float>() && std::isnan(float_value(value)))) {
    return hold(std::move(value));
  }
  Result<std::string> fingerprint = fingerprint_of(thread, value);
  if (!fingerprint.ok()) {
    return {};
  }
  fingerprint.value() += static_cast<char>(value.object()->kind);
  return by_fingerprint_.try_emplace(std::move(fingerprint.value()), value).first->second;
}

}  // namespace krait

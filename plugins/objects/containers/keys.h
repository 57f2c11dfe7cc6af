// Hashing and comparing the keys of dicts and sets.
#pragma once

#include "model.h"

namespace krait {

// `hash_of`, with a TypeError that says what the key was meant to be, such as "dict key".
Result<int64_t> hash_any_key(Thread& thread, Value key, const char* role);

// The hash of a small natural number or of a str that has been hashed before; otherwise -1.
KR_ALWAYS_INLINE int64_t ready_hash(Value key) {
  constexpr uint64_t kModulus = (uint64_t{1} << 61) - 1;
  if (key.is_small_int()) {
    return static_cast<uint64_t>(key.small_int()) < kModulus ? key.small_int() : -1;
  }
  return key.is_exact<Str>() ? key.as<Str>().hash : -1;
}

KR_ALWAYS_INLINE Result<int64_t> hash_key(Thread& thread, Value key, const char* role) {
  const int64_t hash = ready_hash(key);
  return hash != -1 ? hash : hash_any_key(thread, key, role);
}

// `equals`, for a `stored` item that the comparison might remove from its container.
KR_ALWAYS_INLINE Result<bool> item_equals(Thread& thread, Value stored, Value wanted) {
  if (stored == wanted) {
    return true;
  }
  if (stored.is_small_int() && wanted.is_small_int()) {
    return false;
  }
  if (stored.is_exact<Str>() && wanted.is_exact<Str>()) {
    return stored.as<Str>().has_same_text(wanted.as<Str>());
  }
  return equals(thread, Ref(stored), wanted);
}

}  // namespace krait

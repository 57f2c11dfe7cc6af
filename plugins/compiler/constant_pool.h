// Owns the constants of one compilation, and keeps one object for all that are interchangeable.
#pragma once

#include <compiler_support/index.h>

#include "compiler.h"

namespace krait {

// Equal only for constants that may stand for each other. The items of a container count by
// identity.
struct Fingerprint {
  std::string_view bytes;  // in an object that the pool holds
  uint8_t kind = 0;
  uint8_t width = 0;  // of a str

  bool operator==(const Fingerprint&) const = default;
};

inline uint32_t hash_key(Fingerprint key) {
  return compiler::hash_key(key.bytes);
}

class ConstantPool {
 public:
  // The constant that stands for `value`, whose items must be from this pool. Null stays null.
  Value keep(Thread& thread, Ref value);
  // Likewise, for the str of a text in UTF-8.
  Value keep_str(Thread& thread, std::string_view text);
  // Only keeps the value alive.
  Value hold(Ref value) { return held_.emplace_back(std::move(value)); }

 private:
  Result<Fingerprint> fingerprint_of(Thread& thread, Value value);

  RefVector held_;
  compiler::Index<Fingerprint> fingerprints_;
  RefVector distinct_;  // numbered as their fingerprints
};

}  // namespace krait

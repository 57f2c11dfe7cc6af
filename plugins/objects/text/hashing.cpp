// SipHash-1-3. Its key is secret, so that nobody can choose strs that all collide.
#include <sys/auxv.h>
#include <sys/random.h>

#include <array>
#include <bit>
#include <cstdlib>

#include "text/str.h"

namespace krait {
namespace {

using Key = std::array<uint64_t, 2>;

// The generator is CPython's, so a seed gives the same hashes in both.
Key key_from_seed(uint32_t seed) {
  std::array<uint8_t, sizeof(Key)> bytes{};
  if (seed != 0) {
    for (uint8_t& byte : bytes) {
      seed = seed * 214013 + 2531011;
      byte = seed >> 16;
    }
  }
  return std::bit_cast<Key>(bytes);
}

Key choose_key() {
  const char* seed = std::getenv("PYTHONHASHSEED");
  if (seed != nullptr && *seed >= '0' && *seed <= '9') {
    return key_from_seed(std::strtoul(seed, nullptr, 10));
  }
  Key key{};
  if (getrandom(key.data(), sizeof key, GRND_NONBLOCK) != sizeof key) {
    std::memcpy(key.data(), reinterpret_cast<const void*>(getauxval(AT_RANDOM)), sizeof key);
  }
  return key;
}

class SipHash {
 public:
  explicit SipHash(const Key& key)
      : v0_(key[0] ^ 0x736f6d6570736575),
        v1_(key[1] ^ 0x646f72616e646f6d),
        v2_(key[0] ^ 0x6c7967656e657261),
        v3_(key[1] ^ 0x7465646279746573) {}

  KR_ALWAYS_INLINE void absorb(uint64_t word) {
    v3_ ^= word;
    round();
    v0_ ^= word;
  }

  KR_ALWAYS_INLINE uint64_t finish() {
    v2_ ^= 0xff;
    round();
    round();
    round();
    return v0_ ^ v1_ ^ v2_ ^ v3_;
  }

 private:
  KR_ALWAYS_INLINE void round() {
    v0_ += v1_;
    v2_ += v3_;
    v1_ = std::rotl(v1_, 13) ^ v0_;
    v3_ = std::rotl(v3_, 16) ^ v2_;
    v0_ = std::rotl(v0_, 32) + v3_;
    v2_ += v1_;
    v1_ = std::rotl(v1_, 17) ^ v2_;
    v3_ = std::rotl(v3_, 21) ^ v0_;
    v2_ = std::rotl(v2_, 32);
  }

  uint64_t v0_;
  uint64_t v1_;
  uint64_t v2_;
  uint64_t v3_;
};

template <class Word>
KR_ALWAYS_INLINE uint64_t load(std::string_view bytes, size_t offset) {
  Word word = 0;
  std::memcpy(&word, bytes.data() + offset, sizeof word);
  return word;
}

// Fewer than eight bytes, as a little-endian number. The reads overlap, which saves a loop whose
// end the processor could not predict.
KR_ALWAYS_INLINE uint64_t load_short(std::string_view bytes) {
  const size_t size = bytes.size();
  if (size >= 4) {
    return load<uint32_t>(bytes, 0) | load<uint32_t>(bytes, size - 4) << 8 * (size - 4);
  }
  if (size == 0) {
    return 0;
  }
  return load<uint8_t>(bytes, 0) | load<uint8_t>(bytes, size / 2) << 8 * (size / 2) |
         load<uint8_t>(bytes, size - 1) << 8 * (size - 1);
}

}  // namespace

int64_t hash_bytes(std::string_view bytes) {
  static const Key key = choose_key();
  if (bytes.empty()) {
    return 0;
  }
  SipHash state(key);
  const uint64_t length_byte = uint64_t{bytes.size()} << 56;
  for (; bytes.size() >= sizeof(uint64_t); bytes.remove_prefix(sizeof(uint64_t))) {
    state.absorb(load<uint64_t>(bytes, 0));
  }
  state.absorb(length_byte | load_short(bytes));
  const auto hash = static_cast<int64_t>(state.finish());
  return hash == -1 ? -2 : hash;
}

int64_t str_hash(Str& str) {
  if (str.hash == Str::kNoHash) {
    str.hash = hash_bytes(TextView(str).bytes());
  }
  return str.hash;
}

}  // namespace krait

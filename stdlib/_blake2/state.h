// BLAKE2, as RFC 7693 defines it. OpenSSL's has no salt, personalization or tree parameters.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>

namespace krait::hashing {

static_assert(std::endian::native == std::endian::little, "words are copied as they lie");

// BLAKE2b has words of 64 bits, and BLAKE2s of 32.
template <class Word>
class Blake2State {
 public:
  static constexpr bool kIsWide = sizeof(Word) == 8;
  static constexpr size_t kBlockSize = 16 * sizeof(Word);

  // `parameters` is the parameter block, of eight words.
  void start(std::string_view parameters, bool is_last_node) {
    std::memcpy(chain_.data(), parameters.data(), sizeof chain_);
    for (size_t i = 0; i < chain_.size(); ++i) {
      chain_[i] ^= initial(i);
    }
    is_last_node_ = is_last_node;
  }

  // A full block waits for more data, since the last block is compressed differently.
  void update(std::string_view data) {
    while (!data.empty()) {
      if (filled_ == kBlockSize) {
        compress(false);
      }
      const size_t count = data.copy(block_bytes() + filled_, kBlockSize - filled_);
      filled_ += count;
      data.remove_prefix(count);
    }
  }

  std::string digest(size_t size) const {
    Blake2State last = *this;
    std::fill_n(last.block_bytes() + filled_, kBlockSize - filled_, 0);
    last.compress(true);
    return {reinterpret_cast<const char*>(last.chain_.data()), size};
  }

 private:
  static constexpr Word initial(size_t index) {
    constexpr uint64_t kWords[] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                   0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                   0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
    return static_cast<Word>(kWords[index] >> (kIsWide ? 0 : 32));
  }

  char* block_bytes() { return reinterpret_cast<char*>(block_.data()); }

  void compress(bool is_final) {
    // The order in which each round reads the block's words, one hexadecimal digit to a word.
    constexpr uint64_t kOrders[] = {0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194,
                                    0x7931dcbe265a40f8, 0x905724afe1bc683d, 0x2c6a0b834d75fe19,
                                    0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5,
                                    0xa2847615fb9e3cd0};
    constexpr auto kRotations = kIsWide ? std::array{32, 24, 16, 63} : std::array{16, 12, 8, 7};
    total_ += filled_;
    filled_ = 0;
    std::array<Word, 16> work{};  // a matrix of four rows
    for (size_t i = 0; i < 8; ++i) {
      work[i] = chain_[i];
      work[i + 8] = initial(i);
    }
    work[12] ^= static_cast<Word>(total_);
    work[13] ^= kIsWide ? 0 : static_cast<Word>(total_ >> 32);
    work[14] ^= is_final ? ~Word{0} : 0;
    work[15] ^= is_final && is_last_node_ ? ~Word{0} : 0;
#pragma GCC unroll 12
    for (size_t round = 0; round < (kIsWide ? 12 : 10); ++round) {
      uint64_t order = kOrders[round % 10];
#pragma GCC unroll 8
      for (size_t line = 0; line < 8; ++line) {  // four columns, then four diagonals
        const size_t slant = line / 4;
        Word& first = work[line % 4];
        Word& second = work[4 + (line + slant) % 4];
        Word& third = work[8 + (line + 2 * slant) % 4];
        Word& fourth = work[12 + (line + 3 * slant) % 4];
        for (size_t half = 0; half < 2; ++half, order <<= 4) {
          first += second + block_[order >> 60];
          fourth = std::rotr<Word>(fourth ^ first, kRotations[2 * half]);
          third += fourth;
          second = std::rotr<Word>(second ^ third, kRotations[2 * half + 1]);
        }
      }
    }
    for (size_t i = 0; i < 8; ++i) {
      chain_[i] ^= work[i] ^ work[i + 8];
    }
  }

  std::array<Word, 8> chain_{};
  std::array<Word, 16> block_{};
  size_t filled_ = 0;
  uint64_t total_ = 0;
  bool is_last_node_ = false;
};

}  // namespace krait::hashing

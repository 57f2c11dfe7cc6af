// The module `_random`: the Mersenne Twister MT19937, by Matsumoto and Nishimura. A seed gives the
// same numbers as it does in CPython. `std::mt19937` hides its state, which `getstate` must show.
#include <krait/system.h>
#include <sys/random.h>

#include <array>

namespace krait {
namespace {

constexpr size_t kWordCount = 624;

struct Random : Object {
  std::array<uint32_t, kWordCount> words{};
  size_t used = 0;

  uint32_t next() {
    if (used >= kWordCount) [[unlikely]] {
      twist();
    }
    uint32_t word = words[used++];
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return word ^ (word >> 18);
  }

  void twist() {
    constexpr size_t kShift = 397;
    const auto renew = [&](size_t index, size_t following, size_t distant) {
      const uint32_t joined = (words[index] & 0x80000000) | (words[following] & 0x7fffffff);
      words[index] = words[distant] ^ (joined >> 1) ^ (-(joined & 1) & 0x9908b0df);
    };
    for (size_t i = 0; i < kWordCount - kShift; ++i) {
      renew(i, i + 1, i + kShift);
    }
    for (size_t i = kWordCount - kShift; i < kWordCount - 1; ++i) {
      renew(i, i + 1, i + kShift - kWordCount);
    }
    renew(kWordCount - 1, 0, kShift - 1);
    used = 0;
  }

  // `key` is not empty.
  void seed(const std::vector<uint32_t>& key) {
    const auto spread = [&](size_t index) { return words[index] ^ (words[index] >> 30); };
    words[0] = 19650218;
    for (uint32_t i = 1; i < kWordCount; ++i) {
      words[i] = 1812433253 * spread(i - 1) + i;
    }
    uint32_t place = 1;
    const auto stir = [&](uint32_t factor, uint32_t added) {
      words[place] = (words[place] ^ (spread(place - 1) * factor)) + added;
      if (++place == kWordCount) {
        words[0] = words.back();
        place = 1;
      }
    };
    for (size_t i = 0; i < std::max(kWordCount, key.size()); ++i) {
      stir(1664525, key[i % key.size()] + static_cast<uint32_t>(i % key.size()));
    }
    for (size_t i = 1; i < kWordCount; ++i) {
      stir(1566083941, -place);
    }
    words[0] = 0x80000000;
    used = kWordCount;
  }
};

// An int's magnitude or any other object's hash, in as few words as hold it.
Result<std::vector<uint32_t>> to_key(Thread& thread, Value value) {
  uint64_t scratch = value.is_int() ? 0 : KR_TRY(hash_of(thread, value));
  const KrLimbs limbs = value.is_int() ? int_limbs(value, &scratch) : KrLimbs{&scratch, 1};
  std::vector<uint32_t> key;
  for (size_t i = 0; i < limbs.count; ++i) {
    key.push_back(static_cast<uint32_t>(limbs.data[i]));
    key.push_back(static_cast<uint32_t>(limbs.data[i] >> 32));
  }
  key.resize(key.empty() ? 1 : key.size() - (key.back() == 0 ? 1 : 0));
  return key;
}

Status seed(Thread& thread, Random& self, Value value) {
  if (!value.is_absent_or_none()) {
    self.seed(KR_TRY(to_key(thread, value)));
    return Ok;
  }
  std::vector<uint32_t> key(64);  // the most that `getentropy` gives at once
  KR_TRY(check(thread, getentropy(key.data(), key.size() * sizeof key[0])));
  self.seed(key);
  return Ok;
}

double fraction(Random& self) {
  const uint64_t high = self.next() >> 5;
  return static_cast<double>(high << 26 | self.next() >> 6) * 0x1p-53;
}

Ref random_bits(Thread& thread, Random& self, Value given) {
  if (given.is_small_int() && given.small_int() > 0 && given.small_int() <= 32) [[likely]] {
    return Value::from_small_int(self.next() >> (32 - given.small_int()));
  }
  const Ref number = KR_TRY(to_index(thread, given));
  if (uint64_t scratch = 0; int_limbs(number, &scratch).negative) {
    return raise(thread, ValueError, "number of bits must be non-negative");
  }
  const uint64_t count = KR_TRY(to_int64(thread, number));
  std::vector<uint64_t> limbs((count + 63) / 64);
  for (uint64_t done = 0; done < count; done += 32) {
    const uint64_t word = self.next() >> (32 - std::min<uint64_t>(count - done, 32));
    limbs[done / 64] |= word << done % 64;
  }
  while (!limbs.empty() && limbs.back() == 0) {
    limbs.pop_back();
  }
  return int_from_limbs(thread, {limbs.data(), limbs.size(), false});
}

Ref get_state(Thread& thread, Random& self) {
  std::vector<Value> state(kWordCount);
  std::ranges::transform(self.words, state.begin(), Value::from_small_int);
  state.push_back(Value::from_small_int(static_cast<int64_t>(self.used)));
  return make_tuple(thread, state);
}

Status set_state(Thread& thread, Random& self, Value state) {
  if (!state.is_tuple()) {
    return raise(thread, TypeError, "state vector must be a tuple");
  }
  const Items items = tuple_items(state);
  if (items.size() != kWordCount + 1) {
    return raise(thread, ValueError, "state vector is the wrong size");
  }
  std::array<uint32_t, kWordCount> words{};
  for (size_t i = 0; i < kWordCount; ++i) {
    const int64_t word = KR_TRY(to_int64(thread, items[i]));
    if (word < 0) {
      return raise(thread, OverflowError, "can't convert negative value to unsigned int");
    }
    words[i] = static_cast<uint32_t>(word);
  }
  const size_t used = KR_TRY(to_int64(thread, items[kWordCount]));
  if (used > kWordCount) {
    return raise(thread, ValueError, "invalid state");
  }
  self.words = words;
  self.used = used;
  return Ok;
}

}  // namespace
}  // namespace krait

KRAIT_MODULE(_random, module) {
  using namespace krait;
  module.attribute("__doc__", "The generator behind `random`.");
  const TypeBuilder type = module.type<Random>(
      "_random.Random", "Random(seed=None): a generator with its own state.", KR_TYPE_SUBCLASSABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value cls) { return create<Random>(thread, cls); });
  type.special("__init__(self, seed=None, /)",
               [](Thread& thread, Random& self, Value value) { return seed(thread, self, value); });
  type.method("seed(self, n=None, /)", "Start afresh from n, or from the system's randomness.",
              named<seed>);
  type.method("random(self, /)", "A float from 0 up to, but without, 1.", named<fraction>);
  type.method("getrandbits(self, k, /)", "An int of k random bits.", named<random_bits>);
  type.method("getstate(self, /)", "The state, as a tuple of ints.", named<get_state>);
  type.method("setstate(self, state, /)", "Go back to a state from getstate.", named<set_state>);
}

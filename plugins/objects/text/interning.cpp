// The table of interned strs. It owns none of them: a str takes itself out when it is destroyed.
#include "text/str.h"
#include "text/utf8.h"

namespace krait {
namespace {

// Open addressing with linear probing, at most two thirds full. It cannot be a dict, since making
// the first type needs names.
class InternTable {
 public:
  // Null if there is none. `bytes` holds characters of the narrowest width that fits them.
  KR_ALWAYS_INLINE Str* find(std::string_view bytes, uint8_t width, int64_t hash) const {
    if (slots_ == nullptr) {
      return nullptr;
    }
    for (size_t index = hash & mask_; slots_[index].str != nullptr; index = next(index)) {
      Str* str = slots_[index].str;
      if (slots_[index].hash == static_cast<uint32_t>(hash) && str->width == width &&
          TextView(*str).bytes() == bytes) {
        return str;
      }
    }
    return nullptr;
  }

  // False if memory runs out.
  bool add(Str& str) {
    if (3 * count_ >= 2 * mask_ && !grow()) {
      return false;
    }
    place({&str, static_cast<uint32_t>(str.hash)});
    ++count_;
    return true;
  }

  // Later entries move back into the gap, so that no probe ends early.
  void remove(const Str& str) {
    size_t gap = str.hash & mask_;
    while (slots_[gap].str != &str) {
      gap = next(gap);
    }
    for (size_t index = next(gap); slots_[index].str != nullptr; index = next(index)) {
      const size_t displacement = (index - slots_[index].hash) & mask_;
      if (displacement >= ((index - gap) & mask_)) {
        slots_[gap] = slots_[index];
        gap = index;
      }
    }
    slots_[gap] = {};
    --count_;
  }

 private:
  // With the hash at hand, probing and growing touch no str, each of which would miss the cache.
  struct Slot {
    Str* str;
    uint32_t hash;
  };

  static constexpr size_t kFirstSize = 8192;  // enough for a bare start
  static constexpr size_t kLargestSize = size_t{1} << 32;

  size_t next(size_t index) const { return (index + 1) & mask_; }

  void place(Slot slot) {
    size_t index = slot.hash & mask_;
    while (slots_[index].str != nullptr) {
      index = next(index);
    }
    slots_[index] = slot;
  }

  [[gnu::noinline]] bool grow() {
    const size_t old_size = slots_ != nullptr ? mask_ + 1 : 0;
    const size_t size = std::max(2 * old_size, kFirstSize);
    void* memory = size <= kLargestSize ? allocate_memory(size * sizeof(Slot)) : nullptr;
    if (memory == nullptr) {
      return false;
    }
    Slot* old_slots = std::exchange(slots_, static_cast<Slot*>(memory));
    std::fill_n(slots_, size, Slot{});
    mask_ = size - 1;
    for (size_t i = 0; i < old_size; ++i) {
      if (old_slots[i].str != nullptr) {
        place(old_slots[i]);
      }
    }
    free_memory(old_slots);
    return true;
  }

  Slot* slots_ = nullptr;
  size_t mask_ = 0;
  size_t count_ = 0;
};

constinit InternTable table;

// Makes `str` the interned form of its text, which has no other.
Ref enter(Thread& thread, Ref str, int64_t hash) {
  Str& self = str.as<Str>();
  if (!self.is_interned) {
    self.hash = hash;
    if (!table.add(self)) {
      return no_memory(thread);
    }
    self.is_interned = true;
  }
  return str;
}

}  // namespace

Ref intern_str(Thread& thread, Value str) {
  Str& self = str.as<Str>();
  if (self.is_interned) {
    return str;
  }
  const int64_t hash = str_hash(self);
  if (const Str* known = table.find(TextView(self).bytes(), self.width, hash)) {
    return *known;
  }
  return enter(thread, KR_TRY(exact_str(thread, self)), hash);
}

Ref intern(Thread& thread, std::string_view text) {
  if (ascii_prefix_length(text) != text.size()) {
    return intern_str(thread, KR_TRY(make_str(thread, text)));
  }
  const int64_t hash = hash_bytes(text);
  if (const Str* known = table.find(text, 1, hash)) {
    return *known;
  }
  if (text.size() <= 1) {
    return enter(thread, KR_TRY(make_str(thread, text)), hash);  // these are shared
  }
  RefTo<Str> str = KR_TRY(allocate_str(thread, text.size(), 0));
  std::memcpy(str->data(), text.data(), text.size());
  return enter(thread, std::move(str), hash);
}

void forget_interned(Str& str) {
  table.remove(str);
}

}  // namespace krait

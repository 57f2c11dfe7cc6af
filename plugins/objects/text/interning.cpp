// The table of interned strs. It owns none of them: a str takes itself out when it is destroyed.
#include "text/str.h"
#include "text/utf8.h"

namespace krait {
namespace {

// Open addressing with linear probing, at most half full. It cannot be a dict, since making the
// first type needs names.
class InternTable {
 public:
  // Null if there is none. `text` has the narrowest width that holds it.
  Str* find(TextView text, int64_t hash) const {
    if (slots_ == nullptr) {
      return nullptr;
    }
    for (size_t index = hash & mask_; slots_[index] != nullptr; index = next(index)) {
      if (slots_[index]->hash == hash && text == *slots_[index]) {
        return slots_[index];
      }
    }
    return nullptr;
  }

  // False if memory runs out.
  bool add(Str& str) {
    if (2 * count_ >= mask_ && !grow()) {
      return false;
    }
    place(str);
    ++count_;
    return true;
  }

  // Later entries move back into the gap, so that no probe ends early.
  void remove(const Str& str) {
    size_t gap = str.hash & mask_;
    while (slots_[gap] != &str) {
      gap = next(gap);
    }
    for (size_t index = next(gap); slots_[index] != nullptr; index = next(index)) {
      const size_t displacement = (index - slots_[index]->hash) & mask_;
      if (displacement >= ((index - gap) & mask_)) {
        slots_[gap] = slots_[index];
        gap = index;
      }
    }
    slots_[gap] = nullptr;
    --count_;
  }

 private:
  static constexpr size_t kFirstSize = 4096;

  size_t next(size_t index) const { return (index + 1) & mask_; }

  void place(Str& str) {
    size_t index = str.hash & mask_;
    while (slots_[index] != nullptr) {
      index = next(index);
    }
    slots_[index] = &str;
  }

  bool grow() {
    const size_t old_size = slots_ != nullptr ? mask_ + 1 : 0;
    const size_t size = std::max(2 * old_size, kFirstSize);
    auto** slots = static_cast<Str**>(allocate_memory(size * sizeof(void*)));
    if (slots == nullptr) {
      return false;
    }
    std::fill_n(slots, size, nullptr);
    Str** old_slots = std::exchange(slots_, slots);
    mask_ = size - 1;
    for (size_t i = 0; i < old_size; ++i) {
      if (old_slots[i] != nullptr) {
        place(*old_slots[i]);
      }
    }
    free_memory(old_slots);
    return true;
  }

  Str** slots_ = nullptr;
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
  if (const Str* known = table.find(self, hash)) {
    return *known;
  }
  return enter(thread, KR_TRY(exact_str(thread, self)), hash);
}

Ref intern(Thread& thread, std::string_view text) {
  if (ascii_prefix_length(text) != text.size()) {
    return intern_str(thread, KR_TRY(make_str(thread, text)));
  }
  const int64_t hash = hash_bytes(text);
  if (const Str* known = table.find(TextView(text), hash)) {
    return *known;
  }
  return enter(thread, KR_TRY(make_str(thread, text)), hash);
}

void forget_interned(Str& str) {
  table.remove(str);
}

}  // namespace krait

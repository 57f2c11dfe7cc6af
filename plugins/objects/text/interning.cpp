// The table of interned strs. It owns none of them: a str takes itself out when it is destroyed.
#include "text/interning.h"

#include <krait/utf8.h>

#include "text/str.h"

namespace krait {
namespace {

// Open addressing with linear probing, at most two thirds full. It cannot be a dict, since making
// the first type needs names.
//
// Interning mostly waits for memory. So probes run through a dense array of tags, which are parts
// of the hashes, and look at a str only if its tag fits.
class InternTable {
 public:
  size_t size() const { return count_; }

  // Null if there is none. `bytes` holds characters of the narrowest width that fits them.
  KR_ALWAYS_INLINE Str* find(std::string_view bytes, uint8_t width, int64_t hash) const {
    if (tags_ == nullptr) {
      return nullptr;
    }
    const Tag tag = tag_of(hash);
    __builtin_prefetch(&strs_[tag & mask_]);
    for (size_t index = tag & mask_; tags_[index] != kUnused; index = next(index)) {
      if (tags_[index] == tag && strs_[index]->width == width &&
          TextView(*strs_[index]).bytes() == bytes) {
        return strs_[index];
      }
    }
    return nullptr;
  }

  // False if memory runs out.
  bool add(Str& str) {
    if (3 * count_ >= 2 * mask_ && !grow()) {
      return false;
    }
    place(tag_of(str.hash), &str);
    ++count_;
    return true;
  }

  // Later entries move back into the gap, so that no probe ends early.
  void remove(const Str& str) {
    size_t gap = tag_of(str.hash) & mask_;
    while (strs_[gap] != &str) {
      gap = next(gap);
    }
    for (size_t index = next(gap); tags_[index] != kUnused; index = next(index)) {
      const size_t displacement = (index - tags_[index]) & mask_;
      if (displacement >= ((index - gap) & mask_)) {
        tags_[gap] = tags_[index];
        strs_[gap] = strs_[index];
        gap = index;
      }
    }
    tags_[gap] = kUnused;
    strs_[gap] = nullptr;
    --count_;
  }

 private:
  using Tag = uint32_t;

  static constexpr Tag kUnused = 0;
  static constexpr Tag kUsedBit = Tag{1} << 31;  // the bits below it choose the first probe
  static constexpr size_t kFirstSize = 8192;     // enough for a bare start

  static Tag tag_of(int64_t hash) { return static_cast<Tag>(hash) | kUsedBit; }
  size_t next(size_t index) const { return (index + 1) & mask_; }

  void place(Tag tag, Str* str) {
    size_t index = tag & mask_;
    while (tags_[index] != kUnused) {
      index = next(index);
    }
    tags_[index] = tag;
    strs_[index] = str;
  }

  [[gnu::noinline]] bool grow() {
    const size_t old_size = tags_ != nullptr ? mask_ + 1 : 0;
    const size_t size = std::max(2 * old_size, kFirstSize);
    const size_t bytes = size * (sizeof(void*) + sizeof(Tag));
    void* memory = size <= kUsedBit ? allocate_memory(bytes) : nullptr;
    if (memory == nullptr) {
      return false;
    }
    std::memset(memory, 0, bytes);
    Str** old_strs = std::exchange(strs_, static_cast<Str**>(memory));
    const Tag* old_tags = std::exchange(tags_, reinterpret_cast<Tag*>(strs_ + size));
    mask_ = size - 1;
    for (size_t i = 0; i < old_size; ++i) {
      if (old_tags[i] != kUnused) {
        place(old_tags[i], old_strs[i]);
      }
    }
    free_memory(old_strs);
    return true;
  }

  Str** strs_ = nullptr;
  Tag* tags_ = nullptr;  // in the same block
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

size_t count_interned() {
  return table.size();
}

void forget_interned(Str& str) {
  table.remove(str);
}

}  // namespace krait

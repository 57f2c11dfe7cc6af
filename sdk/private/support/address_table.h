// A hash table from the addresses of objects to pointers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

namespace krait {

// Open addressing with linear probing, at most half full.
template <class T>
class AddressTable {
 public:
  // Adds a null pointer if the object has no entry.
  T*& operator[](const void* object) {
    size_t index = index_of(object);
    if (entries_[index].object == nullptr) {
      if (2 * (count_ + 1) > entries_.size()) {
        resize(2 * entries_.size());
        index = index_of(object);
      }
      ++count_;
      entries_[index].object = object;
    }
    return entries_[index].pointer;
  }

  // Null if it has none.
  T* find(const void* object) const { return entries_[index_of(object)].pointer; }
  size_t size() const { return count_; }

  // The object has an entry. Later ones move back into the gap, so that no search ends early.
  void erase(const void* object) {
    size_t gap = index_of(object);
    for (size_t index = wrap(gap + 1); entries_[index].object != nullptr; index = wrap(index + 1)) {
      if (wrap(index - home_of(entries_[index].object)) >= wrap(index - gap)) {
        entries_[gap] = entries_[index];
        gap = index;
      }
    }
    entries_[gap] = {};
    if (--count_ < entries_.size() / 16 && entries_.size() > kLeastSize) [[unlikely]] {
      shrink();
    }
  }

 private:
  static constexpr size_t kLeastSize = 256;

  struct Entry {
    const void* object = nullptr;
    T* pointer = nullptr;
  };

  size_t wrap(size_t index) const { return index & (entries_.size() - 1); }
  size_t home_of(const void* object) const {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    return wrap(reinterpret_cast<uintptr_t>(object) * kGoldenRatio >> 32);
  }

  size_t index_of(const void* object) const {
    size_t index = home_of(object);
    while (entries_[index].object != object && entries_[index].object != nullptr) {
      index = wrap(index + 1);
    }
    return index;
  }

  void shrink() {
    try {
      resize(entries_.size() / 2);
    } catch (const std::bad_alloc&) {
      return;  // the larger table serves as well
    }
  }

  void resize(size_t size) {
    std::vector<Entry> former(size);
    former.swap(entries_);
    for (const Entry& entry : former) {
      if (entry.object != nullptr) {
        entries_[index_of(entry.object)] = entry;
      }
    }
  }

  std::vector<Entry> entries_{kLeastSize};
  size_t count_ = 0;
};

}  // namespace krait

// Memory for the tree, taken from the host in blocks so that a node costs no call.
#pragma once

#include <algorithm>
#include <type_traits>

#include "error.h"

namespace krait::parser {

class Arena {
 public:
  explicit Arena(Host host) : host_(host) {}

  // Zeroed.
  template <typename T>
  T* make(size_t count = 1) {
    size_t size = (sizeof(T) * count + kAlignment - 1) & ~(kAlignment - 1);
    if (size > available_) [[unlikely]] {
      block_size_ = std::min(block_size_ * 2, kLargestBlock);
      available_ = std::max(size, block_size_);
      next_ = host_.allocate<char>(available_);
    }
    auto* memory = reinterpret_cast<T*>(next_);
    next_ += size;
    available_ -= size;
    return memory;
  }

  // A list's capacity is implied by its count: it is full at two items, and at each power of two
  // after that.
  template <typename List, typename Item = std::remove_pointer_t<decltype(List::items)>>
  void append(List& list, std::type_identity_t<Item> item) {
    if (list.count != 1 && (list.count & (list.count - 1)) == 0) {
      Item* larger = make<Item>(std::max<size_t>(2, list.count * 2));
      std::copy_n(list.items, list.count, larger);
      list.items = larger;
    }
    list.items[list.count++] = item;
  }

 private:
  static constexpr size_t kAlignment = 8;
  static constexpr size_t kLargestBlock = 64 * 1024;

  Host host_;
  char* next_ = nullptr;
  size_t available_ = 0;
  size_t block_size_ = 512;
};

}  // namespace krait::parser

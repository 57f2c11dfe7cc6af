// A deque is a ring: a power of two of slots, of which `size` from `head` on are in use.
#pragma once

#include <vector>

#include "common.h"

namespace krait::collections {

struct Deque : Object {
  static constexpr size_t kUnbounded = SIZE_MAX;

  RefVector slots;
  size_t head = 0;
  size_t size = 0;
  size_t max_size = kUnbounded;
  uint64_t version = 0;  // changes whenever items move, which ends every iteration

  Ref& operator[](size_t index) { return slots[(head + index) & (slots.size() - 1)]; }

  // None of these releases an item, so none runs Python code.
  void push_back(Ref item) {
    make_room();
    (*this)[size++] = std::move(item);
  }
  void push_front(Ref item) {
    make_room();
    --head;
    ++size;
    (*this)[0] = std::move(item);
  }
  Ref pop_back() {
    ++version;
    return std::move((*this)[--size]);
  }
  Ref pop_front() {
    ++version;
    Ref item = std::move((*this)[0]);
    ++head;
    --size;
    return item;
  }

  void traverse(Visitor& visit) {
    for (size_t i = 0; i < size; ++i) {
      visit((*this)[i]);
    }
  }

 private:
  void make_room() {
    ++version;
    if (size == slots.size() || size < slots.size() / 16) [[unlikely]] {
      reallocate();
    }
  }
  void reallocate();
};

inline Error raise_mutated(Thread& thread, KrBuiltinException type = RuntimeError) {
  return raise(thread, type, "deque mutated during iteration");
}

void define_deque(const ModuleBuilder& module);
// Adds the iterator types to the module, and `__iter__` and `__reversed__` to the deque.
void define_deque_iterators(const ModuleBuilder& module, const TypeBuilder& deque);

}  // namespace krait::collections

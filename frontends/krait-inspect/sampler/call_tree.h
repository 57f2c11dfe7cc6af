// Every stack that has been sampled, as a tree. Its memory is set aside at the start, since a
// signal handler cannot allocate, and the system provides only the pages that get used.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>

#include "stack.h"

namespace krait::sampler {

using std::chrono::nanoseconds;

class CallTree {
 public:
  // The first is the root, which stands for no call. A node comes after its parent.
  struct Node {
    Call call;
    uint32_t parent;
    uint32_t first_child;  // this and the next are zero if there is none
    uint32_t next_sibling;
    nanoseconds running;  // this and the next are spent with this call innermost
    nanoseconds waiting;
  };

  CallTree();

  // The node for these calls, which is made if need be. The root, once the tree is full. One thread
  // at a time may call it.
  Node& find(std::span<const Call> innermost_first);
  std::span<const Node> nodes() const { return {nodes_.get(), size_}; }

  // A handler cannot touch a reference count, so the tree only borrows its code at first. This
  // takes those references, and must be called with the GIL before any code object is destroyed.
  void keep_code();

 private:
  static constexpr uint32_t kCapacity = 1 << 21;

  uint32_t child_of(uint32_t parent, const Call& call);

  std::unique_ptr<Node[]> nodes_;
  std::atomic<uint32_t> size_ = 1;
  uint32_t kept_ = 1;
};

}  // namespace krait::sampler

#include "call_tree.h"

namespace krait::sampler {

CallTree::CallTree() : nodes_(std::make_unique_for_overwrite<Node[]>(kCapacity)) {
  nodes_[0] = {};
}

CallTree::Node& CallTree::find(std::span<const Call> innermost_first) {
  uint32_t node = 0;
  for (auto call = innermost_first.rbegin(); call != innermost_first.rend(); ++call) {
    node = child_of(node, *call);
    if (node == 0) {
      break;
    }
  }
  return nodes_[node];
}

// Zero if there is no room for it.
uint32_t CallTree::child_of(uint32_t parent, const Call& call) {
  uint32_t& first = nodes_[parent].first_child;
  for (uint32_t child = first; child != 0; child = nodes_[child].next_sibling) {
    if (nodes_[child].call == call) {
      return child;
    }
  }
  const uint32_t fresh = size_;
  if (fresh == kCapacity) {
    return 0;
  }
  nodes_[fresh] = {.call = call, .parent = parent, .next_sibling = std::exchange(first, fresh)};
  size_ = fresh + 1;
  return fresh;
}

void CallTree::keep_code() {
  for (; kept_ < size_; ++kept_) {
    kr_retain(Value(*nodes_[kept_].call.code));
  }
}

}  // namespace krait::sampler

// Where paths meet.
#pragma once

#include "builder/builder.h"

namespace krait::jit {

// Goes on from all of these, which stand at one point of the bytecode, in as many frames.
void merge(Builder& b, Edges edges);

// Finishes the instruction on the current path, for a merge with others. But if its result decides
// a jump that follows, the path goes straight to where that leads, and there is nothing to merge.
Edge finish_path(Builder& b);

// Gathers the ways in which one instruction can finish.
class Join {
 public:
  explicit Join(Builder& b) : b_(b) {}

  // Finishes the instruction on the current path.
  void add() { edges_.push_back(finish_path(b_)); }
  // Likewise, on another path, with what `build` does there.
  void add(Edge edge, auto build) {
    b_.resume(std::move(edge));
    if (b_.is_reachable()) {
      build();
      add();
    }
  }
  void end() { merge(b_, std::move(edges_)); }

 private:
  Builder& b_;
  Edges edges_;
};

// Finishes the instruction in one way if the test holds, and in the other if not.
void either(Builder& b, Test test, auto if_true, auto if_false) {
  Edge other = b.branch(test);
  Join join(b);
  join.add(b.park(), if_true);
  join.add(std::move(other), if_false);
  join.end();
}

// ---- What loops share with other merges ----

// An entry that is no unmade object.
struct Leaf {
  static constexpr int32_t kNoVariable = -1;

  Entry* entry;
  uint32_t frame;
  int32_t variable;
};

std::vector<Leaf> list_leaves(State& state);
bool have_same_shape(const Entry& one, const Entry& other);
// The input of an unboxed phi, for an entry that is unboxed or an immediate float.
Node* unboxed_input(Builder& b, Entry& entry);
// A phi would part the entry from others that have its float. So that is boxed, or is shown to be
// immediate, which needs no identity.
void settle_if_shared(Builder& b, Entry& entry);
Node* make_phi(Builder& b, Block& block, std::span<Node* const> inputs, Fact fact, bool is_float);

}  // namespace krait::jit

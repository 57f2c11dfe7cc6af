// Each edge is brought to one form, by code at its end: the same frames pushed, the same objects
// unmade, and each entry boxed and held alike. Entries that still differ become phis.
#include "builder/merging.h"

namespace krait::jit {
namespace {

void add_leaves(Entry& entry, uint32_t frame, int32_t variable, std::vector<Leaf>& leaves) {
  if (entry.unmade == Unmade::kNo) {
    leaves.push_back({&entry, frame, variable});
  }
  for (Entry& part : entry.parts) {
    add_leaves(part, frame, Leaf::kNoVariable, leaves);
  }
}

class Merger {
 public:
  Merger(Builder& b, Edges edges) : b_(b), edges_(std::move(edges)) {}

  void merge() {
    push_alike();
    make_alike();
    for (Edge& edge : edges_) {
      leaves_.push_back(list_leaves(edge.state));
    }
    plans_.resize(leaves_[0].size());
    // Boxing one entry changes those that share its float, which may have been passed already.
    while (box_alike()) {
    }
    hold_alike();
    build_block();
  }

 private:
  enum class Plan : uint8_t { kSame, kUnloaded, kPhi, kUnboxedPhi };

  // The states keep their storage as they are moved, so the leaves stay valid.
  void on_each_edge(auto action) {
    for (size_t i = 0; i < edges_.size(); ++i) {
      b_.resume(std::move(edges_[i]));
      action(i);
      edges_[i] = b_.park();
    }
  }

  Entry& entry(size_t edge, size_t leaf) const { return *leaves_[edge][leaf].entry; }

  bool all(size_t leaf, auto test) const {
    for (size_t edge = 0; edge < edges_.size(); ++edge) {
      if (!test(entry(edge, leaf), edges_[edge].state)) {
        return false;
      }
    }
    return true;
  }

  void push_alike() {
    size_t last = 0;
    for (const Edge& edge : edges_) {
      last = std::max<size_t>(last,
                              std::ranges::count(edge.state.frames, true, &Frame::is_pushed) - 1);
    }
    on_each_edge([&](size_t /*edge*/) { b_.push_frames(last); });
  }

  void make_alike() {
    std::vector<const Entry*> first;
    edges_[0].state.for_each_entry([&](const Entry& each) { first.push_back(&each); });
    std::vector<bool> differs(first.size());
    for (Edge& edge : edges_) {
      size_t i = 0;
      edge.state.for_each_entry([&](const Entry& each) {
        differs[i] = differs[i] || !have_same_shape(each, *first[i]);
        ++i;
      });
    }
    on_each_edge([&](size_t /*edge*/) {
      size_t i = 0;
      b_.state.for_each_entry([&](Entry& each) {
        if (differs[i++] && each.unmade != Unmade::kNo) {
          b_.value(each);
        }
      });
    });
  }

  Plan plan_for(size_t leaf) const {
    if (!all(leaf, [](const Entry& each, const State&) { return !each.is_unloaded(); })) {
      return Plan::kUnloaded;
    }
    const Node* const first = entry(0, leaf).node;
    if (all(leaf, [&](const Entry& each, const State&) { return each.node == first; })) {
      return Plan::kSame;
    }
    const bool are_floats = all(leaf, [](const Entry& each, const State& state) {
      return state.fact_of(each.node).is(Fact::kImmediateFloat);
    });
    const bool are_boxed =
        all(leaf, [](const Entry& each, const State&) { return !each.node->is_float; });
    return are_floats && !are_boxed ? Plan::kUnboxedPhi : Plan::kPhi;
  }

  // True if a plan has changed.
  bool box_alike() {
    bool has_changed = false;
    for (size_t leaf = 0; leaf < plans_.size(); ++leaf) {
      const Plan plan = plan_for(leaf);
      has_changed |= std::exchange(plans_[leaf], plan) != plan;
    }
    if (!has_changed) {
      return false;
    }
    on_each_edge([&](size_t edge) {
      for (size_t leaf = 0; leaf < plans_.size(); ++leaf) {
        const auto [each, frame, variable] = leaves_[edge][leaf];
        if (plans_[leaf] == Plan::kUnloaded) {
          b_.store_entry(b_.state.frames[frame], variable, *each);
        } else if (plans_[leaf] == Plan::kPhi) {
          each->node = b_.value(*each);
        } else if (plans_[leaf] == Plan::kUnboxedPhi) {
          settle_if_shared(b_, *each);
        }
      }
    });
    return b_.compilation.has_boxed_floats;
  }

  bool keeps_owner(const Node* node) const {
    for (size_t leaf = 0; leaf < plans_.size(); ++leaf) {
      if (plans_[leaf] == Plan::kSame && entry(0, leaf).node == node &&
          all(leaf, [](const Entry& each, const State&) { return each.hold == Hold::kOwned; })) {
        return true;
      }
    }
    return false;
  }

  // The briefest of the holds, if they can all stay as they are; else kOwned.
  Hold common_hold(size_t leaf) const {
    Hold briefest = Hold::kFree;
    for (size_t edge = 0; edge < edges_.size(); ++edge) {
      briefest = std::max(briefest, entry(edge, leaf).hold);
    }
    const bool can_share = plans_[leaf] == Plan::kSame && briefest == Hold::kShared &&
                           keeps_owner(entry(0, leaf).node);
    return briefest == Hold::kShared && !can_share ? Hold::kOwned : briefest;
  }

  void hold_alike() {
    std::vector<Hold> holds;
    for (size_t leaf = 0; leaf < plans_.size(); ++leaf) {
      holds.push_back(common_hold(leaf));
    }
    inputs_.resize(plans_.size() * edges_.size());
    on_each_edge([&](size_t edge) {
      for (size_t leaf = 0; leaf < plans_.size(); ++leaf) {
        Entry& each = entry(edge, leaf);
        if (holds[leaf] == Hold::kOwned) {
          b_.own(each);
        }
        each.hold = holds[leaf];
        inputs_[leaf * edges_.size() + edge] =
            plans_[leaf] == Plan::kUnboxedPhi ? unboxed_input(b_, each) : each.node;
      }
    });
  }

  Fact common_fact(size_t leaf) const {
    std::optional<Fact> common;
    all(leaf, [&](const Entry& each, const State& state) {
      const Fact fact = each.is_unloaded() ? each.unloaded_fact : state.fact_of(each.node);
      common = common ? common->join(fact) : fact;
      return true;
    });
    return *common;
  }

  // The first edge's state becomes the merged one.
  void build_block() {
    Block& block = *b_.graph.make_block();
    std::vector<Entry> merged(plans_.size());
    for (size_t leaf = 0; leaf < plans_.size(); ++leaf) {
      merged[leaf] =
          plans_[leaf] == Plan::kUnloaded ? Entry::unloaded(common_fact(leaf)) : entry(0, leaf);
      merged[leaf].is_stored =
          all(leaf, [](const Entry& each, const State&) { return each.is_stored; });
      if (plans_[leaf] >= Plan::kPhi) {
        const auto inputs = std::span(inputs_).subspan(leaf * edges_.size(), edges_.size());
        merged[leaf].node =
            make_phi(b_, block, inputs, common_fact(leaf), plans_[leaf] == Plan::kUnboxedPhi);
      }
    }
    for (Edge& edge : edges_) {
      b_.resume(std::exchange(edge, {}));
      b_.jump_to(block);
      edge.state = std::move(b_.state);
    }
    for (size_t leaf = 0; leaf < plans_.size(); ++leaf) {
      entry(0, leaf) = std::move(merged[leaf]);
    }
    for (const Edge& edge : std::span(edges_).subspan(1)) {
      keep_what_is_common(edges_[0].state, edge.state);
    }
    b_.resume({&block, std::move(edges_[0].state)});
  }

  static void keep_what_is_common(State& state, const State& other) {
    std::erase_if(state.learned, [&](Learned& each) {
      each.fact = each.fact.join(other.fact_of(each.node));
      return each.fact == each.node->fact;
    });
    // What they share stands in one order in both, so each search starts where the last ended.
    auto next = other.available.begin();
    std::erase_if(state.available, [&](const Available& each) {
      const auto found = std::find_if(next, other.available.end(), [&](const Available& theirs) {
        return theirs.result == each.result && theirs.expression == each.expression;
      });
      next = found != other.available.end() ? found + 1 : next;
      return found == other.available.end();
    });
    for (size_t i = 0; i < state.frames.size(); ++i) {
      if (state.frames[i].shown != other.frames[i].shown) {
        state.frames[i].shown = Frame::kUnknown;
      }
    }
    for (size_t i = 0; i < state.written.size(); ++i) {
      state.written[i] |= other.written[i];
    }
    state.has_run_other_code |= other.has_run_other_code;
  }

  Builder& b_;
  Edges edges_;
  std::vector<std::vector<Leaf>> leaves_;  // for each edge
  std::vector<Plan> plans_;                // for each leaf
  std::vector<Node*> inputs_;              // for each leaf, for each edge
};

}  // namespace

void merge(Builder& b, Edges edges) {
  std::erase_if(edges, [](const Edge& edge) { return edge.block == nullptr; });
  for (Edge& edge : edges) {
    b.resume(std::move(edge));
    b.go_on_at(b.frame().resume);
    edge = b.park();
  }
  if (edges.size() <= 1) {
    return b.resume(edges.empty() ? Edge() : std::move(edges[0]));
  }
  Merger(b, std::move(edges)).merge();
}

Edge finish_path(Builder& b) {
  if (!b.is_reachable()) {
    return {};
  }
  b.finish();
  if (b.frame().stack.empty() || !b.peek().is_constant()) {
    return b.park();
  }
  const Value result = b.peek().node->value();
  Instruction next = b.following();
  if (next.opcode == KR_TO_BOOL && result.is_bool()) {
    next = decode_instruction(b.scope().code.bytecode, next.next());
  }
  const bool tests_bool = next.opcode == KR_POP_JUMP_IF_TRUE || next.opcode == KR_POP_JUMP_IF_FALSE;
  if (tests_bool && result.is_bool()) {
    b.drop_top(1);
    b.jump((result == True) == (next.opcode == KR_POP_JUMP_IF_TRUE) ? next.target() : next.next());
  }
  return b.park();
}

std::vector<Leaf> list_leaves(State& state) {
  std::vector<Leaf> leaves;
  for (uint32_t i = 0; i < state.frames.size(); ++i) {
    Frame& frame = state.frames[i];
    if (i != 0) {
      add_leaves(frame.function, i, Leaf::kNoVariable, leaves);
    }
    for (size_t variable = 0; variable < frame.variables.size(); ++variable) {
      add_leaves(frame.variables[variable], i, static_cast<int32_t>(variable), leaves);
    }
    for (Entry& entry : frame.stack) {
      add_leaves(entry, i, Leaf::kNoVariable, leaves);
    }
  }
  return leaves;
}

// The step of a range must stay a constant, or keep its sign.
bool have_same_shape(const Entry& one, const Entry& other) {
  const bool is_range = one.unmade == Unmade::kRange || one.unmade == Unmade::kRangeIterator;
  return one.unmade == other.unmade &&
         std::ranges::equal(one.parts, other.parts, have_same_shape) &&
         (!is_range || one.parts[2].node == other.parts[2].node);
}

Node* unboxed_input(Builder& b, Entry& entry) {
  return entry.node->is_float ? entry.node : b.unbox(entry.node);
}

void settle_if_shared(Builder& b, Entry& entry) {
  size_t count = 0;
  b.state.for_each_value([&](const Entry& each) { count += each.node == entry.node ? 1 : 0; });
  if (entry.node->is_float && count > 1) {
    b.value(entry);
  }
}

Node* make_phi(Builder& b, Block& block, std::span<Node* const> inputs, Fact fact, bool is_float) {
  Node* const phi = b.graph.make_node(Op::kPhi, inputs);
  phi->has_result = true;
  phi->is_float = is_float;
  phi->fact = is_float ? Fact::immediate_float() : fact;
  block.phis.push_back(phi);
  return phi;
}

}  // namespace krait::jit

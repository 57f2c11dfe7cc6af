// Where each value is still needed. Positions number the nodes in the order of their blocks.
#pragma once

#include <bit>

#include "ir/graph.h"

namespace krait::jit {

class Liveness {
 public:
  static constexpr uint32_t kNever = UINT32_MAX;

  explicit Liveness(Graph& graph);

  // Not counting the block's phis.
  bool is_live_into(const Block& block, const Node& value) const {
    return (live_in_[block.index * words_ + value.id / 64] >> value.id % 64 & 1) != 0;
  }
  void for_each_live_into(const Block& block, auto visit) const {
    for_each_in(std::span(live_in_).subspan(block.index * words_, words_), visit);
  }
  // Those that nothing needs after this node, on its path. Its own result may be one.
  std::span<Node* const> dying_at(const Node& node) const {
    return std::span(dying_).subspan(facts_[node.id].first_dying, facts_[node.id].dying_count);
  }

  uint32_t position_of(const Node& node) const { return facts_[node.id].position; }
  uint32_t start_of(const Block& block) const { return position_of(*block.nodes.front()); }
  uint32_t end_of(const Block& block) const { return position_of(*block.nodes.back()); }
  // The last position at which it is live, on any path.
  uint32_t last_need(const Node& value) const { return facts_[value.id].last_need; }
  // The first from `position` on that wants it in a register. A snapshot does not.
  uint32_t next_use(const Node& value, uint32_t position) const;
  bool outlives_a_call(const Node& value) const;

 private:
  struct Facts {
    Node* node = nullptr;
    uint32_t position = 0;
    uint32_t last_need = 0;
    uint32_t first_dying = 0;
    uint32_t dying_count = 0;
  };

  void for_each_in(std::span<const uint64_t> set, auto visit) const {
    for (size_t i = 0; i < set.size(); ++i) {
      for (uint64_t bits = set[i]; bits != 0; bits &= bits - 1) {
        visit(*facts_[i * 64 + std::countr_zero(bits)].node);
      }
    }
  }

  void number_nodes();
  void list_uses();
  void note_use(const Node& value, uint32_t position, std::span<const Block* const> loops);
  void find_live_out(const Block& block, std::span<uint64_t> live) const;
  bool scan_backwards(const Block& block, std::span<uint64_t> live);

  Graph& graph_;
  const size_t words_;
  std::vector<Facts> facts_;  // by id
  std::vector<uint64_t> live_in_;
  std::vector<Node*> dying_;
  std::pmr::vector<std::pmr::vector<uint32_t>> uses_;
  std::vector<uint32_t> calls_;
};

// Which of the target's predecessors the block is.
size_t index_among_predecessors(const Block& block, const Block& target);

}  // namespace krait::jit

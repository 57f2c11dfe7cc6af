#include "x64/liveness.h"

#include <algorithm>

namespace krait::jit {
namespace {

bool is_floating(const Node& value) {
  return has_trait(value.op, kIsFloating);
}

// False if it was there already.
bool insert(std::span<uint64_t> set, const Node& value) {
  const uint64_t bit = uint64_t{1} << value.id % 64;
  return !is_floating(value) &&
         (std::exchange(set[value.id / 64], set[value.id / 64] | bit) & bit) == 0;
}

// False if it was not there.
bool erase(std::span<uint64_t> set, const Node& value) {
  const uint64_t bit = uint64_t{1} << value.id % 64;
  return (std::exchange(set[value.id / 64], set[value.id / 64] & ~bit) & bit) != 0;
}

}  // namespace

size_t index_among_predecessors(const Block& block, const Block& target) {
  return std::ranges::find(target.predecessors, &block) - target.predecessors.begin();
}

// Each round goes backwards, and takes what is live round one more loop.
Liveness::Liveness(Graph& graph)
    : graph_(graph),
      words_(graph.node_count() / 64 + 1),
      facts_(graph.node_count()),
      live_in_(words_ * graph.blocks.size()),
      uses_(graph.node_count(), graph.arena()) {
  number_nodes();
  list_uses();
  std::vector<uint64_t> live(words_);
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    dying_.clear();
    for (size_t i = graph.blocks.size(); i-- > 0;) {
      const Block& block = *graph.blocks[i];
      find_live_out(block, live);
      has_changed |= scan_backwards(block, live) && block.is_loop_header();
    }
  }
}

void Liveness::number_nodes() {
  uint32_t position = 0;
  for (const Block* block : graph_.blocks) {
    for (Node* phi : block->phis) {
      facts_[phi->id] = {phi, position + 1, position + 1};
    }
    ++position;
    for (Node* node : block->nodes) {
      ++position;
      facts_[node->id] = {node, position, position};
      if (has_trait(node->op, kCalls)) {
        calls_.push_back(position);
      }
    }
  }
}

// A value from outside a loop is wanted again in the next turn, which counts as at the loop's end.
void Liveness::note_use(const Node& value, uint32_t position, std::span<const Block* const> loops) {
  if (is_floating(value)) {
    return;
  }
  uses_[value.id].push_back(position);
  if (!loops.empty() && position_of(value) + 1 < start_of(*loops.back())) {
    uses_[value.id].push_back(end_of(*loops.back()->predecessors.back()));
  }
}

void Liveness::list_uses() {
  std::vector<const Block*> loops;
  for (const Block* block : graph_.blocks) {
    if (block->is_loop_header()) {
      loops.push_back(block);
    }
    for (const Node* node : block->nodes) {
      for (const Node* input : node->inputs) {
        note_use(*input, position_of(*node), loops);
      }
    }
    if (const Block* target = block->next[0]) {
      const size_t index = index_among_predecessors(*block, *target);
      for (const Node* phi : target->phis) {
        note_use(*phi->inputs[index], end_of(*block), loops);
        facts_[phi->id].last_need = std::max(last_need(*phi), end_of(*block));
      }
    }
    while (!loops.empty() && loops.back()->predecessors.back() == block) {
      loops.pop_back();
    }
  }
  for (auto& positions : uses_) {
    std::ranges::sort(positions);
  }
}

void Liveness::find_live_out(const Block& block, std::span<uint64_t> live) const {
  std::ranges::fill(live, 0);
  for (const Block* successor : block.successors()) {
    for (size_t i = 0; i < words_; ++i) {
      live[i] |= live_in_[successor->index * words_ + i];
    }
    const size_t index = successor->phis.empty() ? 0 : index_among_predecessors(block, *successor);
    for (const Node* phi : successor->phis) {
      insert(live, *phi->inputs[index]);
    }
  }
}

// True if more is live into the block than was thought.
bool Liveness::scan_backwards(const Block& block, std::span<uint64_t> live) {
  const auto need_until = [&](const Node& value, uint32_t position) {
    facts_[value.id].last_need = std::max(last_need(value), position);
  };
  for_each_in(live, [&](const Node& value) { need_until(value, end_of(block)); });
  for (size_t i = block.nodes.size(); i-- > 0;) {
    Node& node = *block.nodes[i];
    Facts& facts = facts_[node.id];
    facts.first_dying = dying_.size();
    if (!erase(live, node) && node.has_result) {
      dying_.push_back(&node);
    }
    node.for_each_use([&](Node* used) {
      if (insert(live, *used)) {
        dying_.push_back(used);
        need_until(*used, facts.position);
      }
    });
    facts.dying_count = dying_.size() - facts.first_dying;
  }
  for (const Node* phi : block.phis) {
    erase(live, *phi);
  }
  const auto known = std::span(live_in_).subspan(block.index * words_, words_);
  const bool has_changed = !std::ranges::equal(live, known);
  std::ranges::copy(live, known.begin());
  return has_changed;
}

uint32_t Liveness::next_use(const Node& value, uint32_t position) const {
  const auto found = std::ranges::lower_bound(uses_[value.id], position);
  return found != uses_[value.id].end() ? *found : kNever;
}

bool Liveness::outlives_a_call(const Node& value) const {
  const auto call = std::ranges::upper_bound(calls_, position_of(value));
  return call != calls_.end() && next_use(value, *call + 1) != kNever;
}

}  // namespace krait::jit

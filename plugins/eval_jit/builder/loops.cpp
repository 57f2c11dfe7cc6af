// A loop's header is built before its body, on a guess at what the back edges will bring.
//
// A small loop that runs no other code is first built once as if it were none. What that turn has
// checked and loaded stays known in the real loop, so this hoists them, and gives the variables
// their types. A loop that is entered in the middle is treated likewise.
#include "builder/merging.h"
#include "builder/walk.h"

namespace krait::jit {
namespace {

constexpr uint32_t kMostPeeledUnits = 700;
constexpr uint32_t kMostNodesForPeeling = 6000;

// The first part of an iterator counts, and so do those of the iterators inside it.
void list_counters(const Entry& iterator, std::vector<const Entry*>& counters) {
  if (iterator.unmade >= Unmade::kRangeIterator && iterator.unmade != Unmade::kZip) {
    counters.push_back(iterator.parts.data());
  }
  for (const Entry& part : iterator.parts) {
    list_counters(part, counters);
  }
}

class LoopBuilder {
 public:
  LoopBuilder(Builder& b, Scope& scope, uint32_t index)
      : b_(b),
        scope_(scope),
        index_(index),
        loop_(scope.flow->loops[index]),
        at_header_(scope.pending[loop_.header]),
        level_(std::min(b.loop_depth, State::kDeepestLoop - 1)) {}

  void build() {
    const bool is_entered_midway = has_edges_into_body();
    if (!is_entered_midway && at_header_.empty()) {
      return;
    }
    const uint32_t copy = b_.attempt.loop_copies[{scope_.key, loop_.header}]++;
    const bool is_too_deep = b_.loop_depth >= State::kDeepestLoop;
    const LoopGuess first{loop_.has_calls || is_too_deep, is_too_deep};
    guess_ = &b_.compilation.loop_guesses.try_emplace({scope_.key, loop_.header, copy}, first)
                  .first->second;
    ++b_.loop_depth;
    if (is_entered_midway) {
      build_members(b_, scope_, index_);
    }
    if (!at_header_.empty() && is_worth_peeling()) {
      peel();
    } else if (!guess_->runs_other_code) {
      guess_->written = ~(kHeaders | kByCallsAlone);
    }
    if (!at_header_.empty()) {
      open();
      build_members(b_, scope_, index_);
      close();
    }
    --b_.loop_depth;
  }

 private:
  bool has_edges_into_body() const {
    for (uint32_t stretch = 0; stretch < scope_.pending.size(); ++stretch) {
      if (stretch != loop_.header && !scope_.pending[stretch].empty() &&
          scope_.flow->is_inside(stretch, index_)) {
        return true;
      }
    }
    return false;
  }

  bool is_worth_peeling() const {
    return !guess_->runs_other_code && !loop_.has_inner_loops &&
           loop_.unit_count <= kMostPeeledUnits && b_.graph.node_count() <= kMostNodesForPeeling;
  }

  void start_turn(State& state) const {
    state.written[level_] = kFixed;
    state.has_run_other_code = guess_->runs_other_code;
  }

  void peel() {
    for (Edge& edge : at_header_) {
      start_turn(edge.state);
    }
    build_members(b_, scope_, index_);
    for (const Edge& edge : at_header_) {
      guess_->written |= edge.state.written[level_];
    }
    note_what_ran(guess_->written);
  }

  void note_what_ran(Regions written) {
    if (!guess_->runs_other_code && (written & kHeaders) != 0) {
      revise(guess_->runs_other_code);
      guess_->is_sure_of_other_code = true;
    } else if (guess_->runs_other_code && !guess_->is_sure_of_other_code &&
               (written & kByCallsAlone) == 0) {
      *guess_ = {.values = std::vector<LoopGuess::Value>(guess_->values.size())};
      b_.attempt.has_guessed_wrong = true;
    } else if (!guess_->runs_other_code && (written & ~guess_->written) != 0) {
      guess_->written |= written;
      b_.attempt.has_guessed_wrong = true;
    }
  }

  void revise(bool& flag) {
    flag = true;
    b_.attempt.has_guessed_wrong = true;
  }

  // ---- The header ----

  // Nothing that the body does may change how an entry that it leaves alone is held.
  void steady_entries() {
    if (guess_->makes_everything) {
      b_.state.for_each_entry([&](Entry& entry) {
        if (entry.unmade != Unmade::kNo) {
          b_.value(entry);
        }
      });
    }
    if (guess_->runs_other_code) {
      b_.prepare_for_other_code();
      b_.forget(~kByCallsAlone);
    }
    b_.secure(Hold::kFragile);
    b_.forget(guess_->written & ~kByCallsAlone);
  }

  void end_sharing() {
    b_.state.for_each_value([&](Entry& entry) {
      if (entry.hold == Hold::kShared) {
        b_.own(entry);
      }
    });
  }

  // Around other code, variables live in their slots, since they must be there for it anyway.
  void steady_variables() {
    Frame& frame = b_.frame();
    for (uint32_t i = 0; i < frame.variables.size(); ++i) {
      Entry& entry = frame.variables[i];
      if (entry.unmade != Unmade::kNo) {
        b_.value(entry);
      }
      if (!loop_.assigns[i]) {
        if (frame.is_pushed && !entry.is_stored && !b_.fact(entry).is(Fact::kImmediateFloat)) {
          b_.store_entry(frame, i, entry);
        }
      } else if (guess_->runs_other_code) {
        entry = Entry::unloaded(Fact::value_or_null());
      } else {
        b_.load_variable(frame, i);
      }
    }
  }

  void make_first_guesses(const std::vector<Leaf>& leaves) {
    std::vector<const Entry*> counters;
    if (!b_.frame().stack.empty()) {
      list_counters(b_.peek(), counters);
    }
    if (guess_->values.size() != leaves.size()) {
      guess_->values.assign(leaves.size(), {});
    }
    for (size_t i = 0; i < leaves.size(); ++i) {
      const auto [entry, frame, variable] = leaves[i];
      const bool is_assigned = frame == b_.state.frames.size() - 1 &&
                               variable != Leaf::kNoVariable && loop_.assigns[variable];
      guess_->values[i].varies |= is_assigned || std::ranges::count(counters, entry) != 0;
      if (is_assigned && b_.fact(*entry).may_be(Fact::kNull)) {
        guess_->values[i].fact = Fact::value_or_null();
        guess_->values[i].is_boxed = true;
      }
    }
  }

  void open() {
    merge(b_, std::exchange(at_header_, {}));
    steady_entries();
    steady_variables();
    const std::vector<Leaf> leaves = list_leaves(b_.state);
    make_first_guesses(leaves);
    const auto varies = [&](size_t i) {
      return guess_->values[i].varies && !leaves[i].entry->is_unloaded();
    };
    const auto stays_unboxed = [&](size_t i) {
      return !guess_->values[i].is_boxed && b_.fact(*leaves[i].entry).is(Fact::kImmediateFloat);
    };
    for (size_t i = 0; i < leaves.size(); ++i) {
      if (Entry& entry = *leaves[i].entry; varies(i) && stays_unboxed(i)) {
        settle_if_shared(b_, entry);
      } else if (varies(i)) {
        entry.node = b_.value(entry);
      }
    }
    end_sharing();
    header_ = b_.graph.make_block();
    phis_.resize(leaves.size());
    for (size_t i = 0; i < leaves.size(); ++i) {
      if (varies(i)) {
        phis_[i] = start_phi(*leaves[i].entry, guess_->values[i], stays_unboxed(i));
      }
    }
    b_.jump_to(*header_);
    for (size_t i = 0; i < leaves.size(); ++i) {
      if (phis_[i] != nullptr) {
        *leaves[i].entry = {phis_[i], Hold::kOwned};
      }
    }
    b_.frame().shown = Frame::kUnknown;
    start_turn(b_.state);
    b_.start(*header_);
    guessed_ = b_.state;
    at_header_.push_back(b_.park());
  }

  Node* start_phi(Entry& entry, const LoopGuess::Value& guess, bool is_unboxed) {
    b_.own(entry);
    Node* const first = is_unboxed ? unboxed_input(b_, entry) : entry.node;
    const Fact fact = b_.fact(entry).join(guess.fact.value_or(b_.fact(entry)));
    Node* const inputs[] = {first, first};
    return make_phi(b_, *header_, inputs, fact, is_unboxed);
  }

  // ---- The back edge ----

  void close() {
    merge(b_, std::exchange(at_header_, {}));
    if (!b_.is_reachable()) {
      for (Node* phi : header_->phis) {
        phi->inputs = phi->inputs.first(1);
      }
      return;
    }
    note_what_ran(b_.state.written[level_]);
    if (match_shapes()) {
      match_leaves();
    } else {
      revise(guess_->makes_everything);
    }
    // The loop's last block must come after all of its others.
    Block& last = *b_.graph.make_block();
    b_.jump_to(last);
    b_.start(last);
    b_.jump_to(*header_);
  }

  bool match_shapes() {
    std::vector<const Entry*> wanted;
    guessed_.for_each_entry([&](const Entry& entry) { wanted.push_back(&entry); });
    bool match = true;
    size_t i = 0;
    b_.state.for_each_entry([&](Entry& entry) {
      if (wanted[i]->unmade == Unmade::kNo && entry.unmade != Unmade::kNo) {
        b_.value(entry);
      }
      match &= have_same_shape(entry, *wanted[i++]);
    });
    return match;
  }

  void match_leaves() {
    const std::vector<Leaf> wanted = list_leaves(guessed_);
    const std::vector<Leaf> leaves = list_leaves(b_.state);
    for (size_t i = 0; i < leaves.size(); ++i) {
      match_form(leaves[i], *wanted[i].entry, phis_[i]);
    }
    for (size_t i = 0; i < leaves.size(); ++i) {
      Entry& entry = *leaves[i].entry;
      if (phis_[i] != nullptr) {
        match_phi(entry, *phis_[i], guess_->values[i]);
      } else if (!is_unchanged(leaves[i], *wanted[i].entry)) {
        revise(guess_->values[i].varies);
      }
    }
  }

  void match_form(const Leaf& leaf, const Entry& wanted, const Node* phi) {
    Frame& frame = b_.state.frames[leaf.frame];
    Entry& entry = *leaf.entry;
    if (wanted.is_unloaded()) {
      return b_.store_entry(frame, leaf.variable, entry);
    }
    if (phi == nullptr) {
      return;
    }
    if (entry.is_unloaded()) {
      b_.load_variable(frame, leaf.variable);
    }
    if (phi->is_float) {
      settle_if_shared(b_, entry);
    } else {
      entry.node = b_.value(entry);
    }
  }

  void match_phi(Entry& entry, Node& phi, LoopGuess::Value& guess) {
    const Fact fact = b_.fact(entry);
    if (phi.fact.join(fact) != phi.fact) {
      guess.fact = phi.fact.join(fact);
      return revise(guess.is_boxed);
    }
    b_.own(entry);
    phi.inputs[1] = phi.is_float ? unboxed_input(b_, entry) : entry.node;
  }

  // A variable that is in its slot at both ends, and that the loop does not assign, cannot differ.
  // The stack can: seen from an entry point in an inner loop, the outer loop is a way back to it.
  bool is_unchanged(const Leaf& leaf, const Entry& wanted) const {
    const Entry& entry = *leaf.entry;
    if (wanted.is_stored) {
      return entry.is_stored && (leaf.variable != Leaf::kNoVariable || entry.node == wanted.node);
    }
    return entry.node == wanted.node && (entry.hold == wanted.hold || !b_.is_counted(entry.node));
  }

  Builder& b_;
  Scope& scope_;
  const uint32_t index_;
  const FlowGraph::Loop& loop_;
  Edges& at_header_;
  const size_t level_;
  LoopGuess* guess_ = nullptr;
  Block* header_ = nullptr;
  std::vector<Node*> phis_;  // for each leaf; null where it does not vary
  State guessed_;
};

}  // namespace

void build_loop(Builder& b, Scope& scope, uint32_t loop) {
  LoopBuilder(b, scope, loop).build();
}

}  // namespace krait::jit

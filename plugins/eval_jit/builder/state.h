// What the builder knows at one point of one path: what the frames hold, who keeps each of those
// values alive, and what has been computed or checked already.
#pragma once

#include <array>

#include "builder/fields.h"
#include "ir/graph.h"

namespace krait::jit {

struct Scope;

// Why an entry's value is alive. Each borrows for less long than the one before. A reference is
// counted only when its lender is about to fail it, so most never are.
enum class Hold : uint8_t {
  kFree,     // it needs no count, or outlives the compiled code
  kWatched,  // a constant, which a namespace holds until other code runs
  kFragile,  // an object holds it, until anything is released
  kShared,   // another entry owns the same node
  kOwned
};

// A variable, or a place on the value stack.
struct Entry {
  Entry() = default;
  Entry(Node* node, Hold hold) : node(node), hold(hold) {}
  Entry(Unmade unmade, std::vector<Entry> parts) : unmade(unmade), parts(std::move(parts)) {}

  // A variable that is only in its slot.
  static Entry unloaded(Fact fact) {
    Entry entry(nullptr, Hold::kOwned);
    entry.is_stored = true;
    entry.unloaded_fact = fact;
    return entry;
  }
  bool is_unloaded() const { return node == nullptr && unmade == Unmade::kNo; }
  bool is_constant() const { return node != nullptr && node->is_constant() && !node->is_float; }

  Node* node = nullptr;
  Hold hold = Hold::kFree;
  bool is_stored =
      false;  // in its slot too, which then has the reference; if not, the slot is junk
  Unmade unmade = Unmade::kNo;
  Fact unloaded_fact;
  std::vector<Entry> parts;
};

struct Frame {
  static constexpr uint32_t kUnknown = UINT32_MAX;

  Scope* scope;
  bool is_pushed = false;  // an inlined call gets a real frame only when other code is about to run
  Waiting waiting = Waiting::kForNothing;
  uint32_t position = 0;
  uint32_t resume = 0;        // where it would go on, if compiled code were left now
  uint32_t shown = kUnknown;  // the position in the real frame
  Entry function;             // lent to the real frame; the outermost has its own
  std::vector<Entry> variables;
  std::vector<Entry> stack;
};

// A reference that is to be released at the end of the instruction.
struct Doomed {
  Node* node;
  bool was_overwritten;  // in an object, where it is mostly a number or is held elsewhere too
};

// The shape of a computation, or of a test that is known to hold.
struct Expression {
  Op op;
  Condition condition = Condition::kEqual;
  uint8_t width = 0;
  uint8_t scale = 0;
  int32_t number = 0;
  Node* first = nullptr;
  Node* second = nullptr;

  bool operator==(const Expression& other) const = default;
};

struct Available {
  Expression expression;
  Regions region;
  Node* result;
};

struct Learned {
  Node* node;
  Fact fact;
};

struct State {
  static constexpr size_t kDeepestLoop = 8;

  // Calls `visit(Entry&)` on each entry that has a node, the parts of unmade objects included.
  template <class Visit>
  void for_each_value(Visit visit) {
    for_each_entry([&](Entry& entry) { visit_values(entry, visit); });
  }

  template <class Visit>
  void for_each_entry(Visit visit) {
    for (Frame& frame : frames) {
      visit(frame.function);
      std::ranges::for_each(frame.variables, visit);
      std::ranges::for_each(frame.stack, visit);
    }
  }

  Fact fact_of(const Node* node) const {
    for (const Learned& each : learned) {
      if (each.node == node) {
        return each.fact;
      }
    }
    return node->fact;
  }

  std::vector<Frame> frames;  // the outermost first
  std::vector<Doomed> doomed;
  // These two forget their oldest members, so that no step of the builder takes long.
  std::vector<Learned> learned;
  std::vector<Available> available;
  std::array<Regions, kDeepestLoop> written{};  // since the header of each enclosing loop
  bool has_run_other_code = false;              // lately, so being ready for more costs little
  bool may_be_discarded = false;                // other code has run since that was last checked

 private:
  template <class Visit>
  static void visit_values(Entry& entry, Visit& visit) {
    if (entry.node != nullptr) {
      visit(entry);
    }
    for (Entry& part : entry.parts) {
      visit_values(part, visit);
    }
  }
};

// A path that has been put aside. Its block has no end yet, so a merge can still add to it.
struct Edge {
  Block* block = nullptr;  // null if the path cannot be taken
  State state;
};

using Edges = std::vector<Edge>;

}  // namespace krait::jit

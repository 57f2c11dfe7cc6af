// The IR: blocks of nodes in SSA form. It is close to the machine, so that the lowering is small.
// All that is particular to Python has been spelled out by the builder.
#pragma once

#include <memory_resource>
#include <unordered_map>
#include <vector>

#include "ir/fact.h"
#include "ir/reason.h"
#include "ir/snapshot.h"

namespace krait::jit {

enum OpTrait : uint8_t {
  kIsPure = 1 << 0,     // the same inputs give the same result, so two can be one
  kHasEffect = 1 << 1,  // it stays even if nothing uses its result
  kExits = 1 << 2,      // it has a snapshot
  kCalls = 1 << 3,      // it overwrites registers
  kEndsBlock = 1 << 4,
  kIsFloating = 1 << 5
};

enum class Op : uint8_t {
#define KR_OP(name, text, traits) k##name,
#include "ir/ops.def"
#undef KR_OP
};

constexpr bool has_trait(Op op, uint8_t trait) {
  constexpr uint8_t kTraits[] = {
#define KR_OP(name, text, traits) traits,
#include "ir/ops.def"
#undef KR_OP
  };
  return (kTraits[static_cast<size_t>(op)] & trait) != 0;
}

// Each is followed by its opposite.
enum class Condition : uint8_t {
  kEqual,
  kNotEqual,
  kLess,
  kGreaterEqual,
  kLessEqual,
  kGreater,
  kBelow,  // unsigned
  kAboveEqual,
  kNoBits,  // a & b
  kAnyBits,
  kFloatEqual,
  kFloatNotEqual,
  kFloatLess,
  kFloatNotLess,
  kFloatLessEqual,
  kFloatNotLessEqual
};

constexpr Condition opposite(Condition condition) {
  return static_cast<Condition>(static_cast<uint8_t>(condition) ^ 1);
}

// How a release stands towards the other code that a death may run.
enum class Readiness : uint8_t {
  kNeedsNone,  // none can run, or the frame has ended
  kPrepared,   // the frames are as that code must find them
  kUnprepared  // they are rebuilt if it comes to that, and compiled code is left
};

// The function that was compiled, or a call that is inlined in it.
struct Inlining {
  Code* code;
  uint16_t caller;  // an index, as in Origin; the first has none
  uint32_t call_position;
};

// The instruction that a node comes from.
struct Origin {
  uint32_t position = 0;
  uint16_t inlining = 0;
  uint8_t unpushed = 0;  // how many of the innermost calls have no frame

  bool operator==(const Origin& other) const = default;
};

struct Node {
  Op op;
  Condition condition = Condition::kEqual;
  Reason reason = Reason::kUnseen;
  uint8_t width = 0;  // one byte is unsigned, and four are signed
  uint8_t scale = 0;
  bool is_float = false;  // an unboxed one
  bool has_result = false;
  uint32_t id = 0;
  int64_t number = 0;
  Fact fact;  // wherever the node is used; the builder may know more on one path
  std::span<Node*> inputs;
  Snapshot* snapshot = nullptr;
  Origin origin;

  bool is_constant() const { return op == Op::kConstant; }
  Value value() const { return Value::from_bits(number); }

  // Calls `visit(Node*&)` for each input, and for each value that the snapshot needs.
  template <class Visit>
  void for_each_use(Visit visit) {
    for (Node*& input : inputs) {
      visit(input);
    }
    for (Step& step : snapshot != nullptr ? snapshot->steps : std::span<Step>()) {
      if (step.value != nullptr) {
        visit(step.value);
      }
    }
  }
};

// The successors of a branch have no other predecessor, so each move has a block to stand in.
struct Block {
  static constexpr uint32_t kUnplaced = UINT32_MAX;

  explicit Block(std::pmr::memory_resource* arena)
      : phis(arena), nodes(arena), predecessors(arena) {}

  std::span<Block* const> successors() const {
    return {next, next[1] != nullptr ? size_t{2} : size_t{next[0] != nullptr}};
  }
  // Its last predecessor is then the last block of the loop.
  bool is_loop_header() const {
    return !predecessors.empty() && predecessors.back()->index >= index;
  }

  uint32_t index = kUnplaced;
  std::pmr::vector<Node*> phis;
  std::pmr::vector<Node*> nodes;
  std::pmr::vector<Block*> predecessors;
  Block* next[2] = {};
};

// It owns its parts, none of which is destroyed by itself.
class Graph {
 public:
  Graph();

  Node* make_node(Op op, std::span<Node* const> inputs = {});
  Block* make_block();
  // Puts it last. A block comes after all that dominate it, and those of a loop come together.
  void place(Block& block);

  template <class T>
  std::span<T> copy(std::span<const T> items) {
    T* const first = static_cast<T*>(arena_.allocate(items.size_bytes() + 1, alignof(T)));
    std::uninitialized_copy(items.begin(), items.end(), first);
    return {first, items.size()};
  }

  // Equal constants are one node.
  Node* constant(Value value);
  Node* word(int64_t number);
  Node* address(const void* pointer) { return word(reinterpret_cast<intptr_t>(pointer)); }
  Node* float_constant(double number);

  uint32_t node_count() const { return node_count_; }
  std::pmr::memory_resource* arena() { return &arena_; }

 private:
  using Constants = std::pmr::unordered_map<int64_t, Node*>;

  Node* find_constant(Constants& known, int64_t bits);

  std::pmr::monotonic_buffer_resource arena_;
  uint32_t node_count_ = 0;
  Constants values_{&arena_};
  Constants words_{&arena_};
  Constants floats_{&arena_};

 public:
  std::vector<Block*> blocks;
  std::vector<Inlining> inlinings;
  size_t scratch_words = 0;
  Node* const frame;
  Node* const thread;
  Node* const scratch;
};

}  // namespace krait::jit

// What the families of nodes are lowered with. The native frame of compiled code is:
//
//   rsp: [ scratch words | the frame that was entered | spill slots ] [ return address ]
#pragma once

#include <functional>

#include "x64/lowering.h"
#include "x64/registers.h"

namespace krait::jit {

struct Emitter {
  explicit Emitter(Graph& graph);

  Label label_of(const Block& block) const { return static_cast<Label>(block.index); }
  Xbyak::Address saved_frame() const {
    return a.qword[a.rsp + graph.scratch_words * sizeof(Value)];
  }

  // In exits.cpp. Each notes where the snapshot's values are now, so the jumps to it must follow at
  // once. With `is_in_slots`, it is for a detour that spills all.
  uint32_t record_exit(const Node& node, bool is_in_slots);
  Label exit_for(const Node& node);
  void write_exits();

  // Has `write` put code that seldom runs after all the blocks. Returns where that starts.
  Label later(std::function<void()> write);
  void mark_origin(Origin origin);
  // Gives the native frame up, and returns.
  void write_return();

  Graph& graph;
  Assembler a;
  const Liveness liveness;
  Registers registers;
  Tables tables;
  const Block* block = nullptr;
  Label abandon;  // returns the outcome that is in its registers
  bool is_too_large = false;

  struct SidePath {
    Label start;
    Origin origin;
    std::function<void()> write;
  };
  std::vector<SidePath> side_paths;
  std::vector<std::pair<Label, uint32_t>> exit_stubs;
  std::vector<uint32_t> frame_size_uses;
  Origin origin;  // of the node in hand
};

inline bool is_small_constant(const Node& node) {
  return node.is_constant() && node.number == static_cast<int32_t>(node.number);
}

// Each is in the file of its family.
void lower_load(Emitter& e, const Node& node);
void lower_store(Emitter& e, const Node& node);
Xbyak::Address sized_address(const Xbyak::RegExp& place, uint8_t width);
void lower_integer_operation(Emitter& e, const Node& node);
void lower_float_operation(Emitter& e, const Node& node);
void lower_test(Emitter& e, const Node& node);
void lower_guard(Emitter& e, const Node& node);
void lower_branch(Emitter& e, const Node& node);
void lower_retain(Emitter& e, const Node& node);
void lower_release(Emitter& e, const Node& node);
void lower_note_added(Emitter& e, const Node& node);
void lower_call(Emitter& e, const Node& node);
void lower_compiled_call(Emitter& e, const Node& node);

}  // namespace krait::jit

// Register allocation, in the one pass that also writes the code.
//
// A live value is in a register, in its spill slot, or in both. When registers run out, the value
// that is wanted last gives its own up. The first edge that reaches a block says where its values
// are, and each later edge moves them there.
#pragma once

#include <array>
#include <optional>

#include "x64/liveness.h"
#include "x64/moves.h"

namespace krait::jit {

class Registers {
 public:
  // The slots start at that word of the native stack.
  Registers(Assembler& assembler, const Graph& graph, const Liveness& liveness,
            uint32_t first_slot);

  void start_block(const Block& block);
  void start_node(const Node& node);
  void end_node();

  // The value stays there to the end of the node. A constant is put in `scratch`.
  Xbyak::Reg64 read(const Node& value, const Xbyak::Reg64& scratch);
  Xbyak::Xmm read_float(const Node& value, const Xbyak::Xmm& scratch);
  // For the node's result, which may take the register of a value that dies here: that of `like`
  // for choice. This may spill, so it comes before or after the jumps to an exit, never between.
  Xbyak::Reg64 define(const Node* like = nullptr);
  Xbyak::Xmm define_float(const Node* like = nullptr);
  // Frees a register that an instruction is about to overwrite, to the end of the node.
  void vacate(const Xbyak::Reg64& wanted);

  Location location_of(const Node& value) const;
  Location spill_slot_of(const Node& value);

  // Keeps what outlives the node safe from a call. The arguments can still be read afterwards, from
  // where they were before.
  void save_for_call(bool overwrites_all);

  // What a call on a side path does, so as to leave all as it was.
  struct Detour {
    std::vector<Move> before;
    std::vector<Move> after;
  };
  // With `spills_all`, every value is in its slot during the call.
  Detour plan_detour(bool spills_all);

  void branch_to(const Block& successor);
  std::vector<Move> moves_to(const Block& from, const Block& target);

  uint32_t word_count() const { return first_slot_ + slot_needs_.size(); }

 private:
  static constexpr int kNone = -1;

  struct Holding {
    const Node* value = nullptr;
    bool is_spilled = false;
  };
  using Holdings = std::array<Holding, kRegisterCount>;

  int load(const Node& value);
  int take_register(const Node& value, const Node* like);
  int find_free(const Holdings& holdings, const Node& value) const;
  void hold(int index, const Node& value, bool is_spilled);
  void spill(int index);
  void free(int index);
  void free_dying();
  bool is_dying(const Node& value) const;
  Holdings plan_block(const Block& from, const Block& target) const;

  Assembler& assembler_;
  const Liveness& liveness_;
  const uint32_t first_slot_;
  const Node* node_ = nullptr;
  uint32_t position_ = 0;
  Holdings held_;
  uint32_t locked_ = 0;
  std::vector<int8_t> register_by_id_;
  std::vector<int32_t> slot_by_id_;
  std::vector<uint32_t> slot_needs_;  // the last position at which each is needed
  std::vector<std::optional<Holdings>> at_block_;
};

}  // namespace krait::jit

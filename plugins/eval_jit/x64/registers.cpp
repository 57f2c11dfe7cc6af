#include "x64/registers.h"

#include <algorithm>
#include <cassert>

namespace krait::jit {
namespace {

using Named = Xbyak::Operand;

// Those that C functions keep come last.
constexpr int kGeneralRegisters[] = {Named::RSI, Named::RDI, Named::R8,  Named::R9,
                                     Named::R10, Named::R11, Named::RDX, Named::RBX,
                                     Named::RBP, Named::R12, Named::R13};
constexpr int kFloatRegisters[] = {16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29};
constexpr size_t kKeptCount = 4;
// A loop's header leaves so many of each kind for the values of its body.
constexpr ptrdiff_t kSpareInLoops = 3;

std::span<const int> registers_for(const Node& value) {
  return value.is_float ? std::span<const int>(kFloatRegisters) : kGeneralRegisters;
}

std::span<const int> kept_registers() {
  return std::span(kGeneralRegisters).last(kKeptCount);
}

bool is_kept_by_calls(int index) {
  return std::ranges::count(kept_registers(), index) != 0;
}

Location in_register(int index) {
  return {Location::kRegister, index};
}

}  // namespace

Registers::Registers(Assembler& assembler, const Graph& graph, const Liveness& liveness,
                     uint32_t first_slot)
    : assembler_(assembler),
      liveness_(liveness),
      first_slot_(first_slot),
      register_by_id_(graph.node_count(), kNone),
      slot_by_id_(graph.node_count(), kNone),
      at_block_(graph.blocks.size()) {
  at_block_[0].emplace();
}

void Registers::start_block(const Block& block) {
  for (int index = 0; index < kRegisterCount; ++index) {
    free(index);
  }
  for (int index = 0; index < kRegisterCount; ++index) {
    if (const auto [value, is_spilled] = (*at_block_[block.index])[index]; value != nullptr) {
      hold(index, *value, is_spilled);
    }
  }
}

void Registers::start_node(const Node& node) {
  node_ = &node;
  position_ = liveness_.position_of(node);
  locked_ = 0;
}

void Registers::end_node() {
  free_dying();
}

void Registers::hold(int index, const Node& value, bool is_spilled) {
  held_[index] = {&value, is_spilled};
  register_by_id_[value.id] = static_cast<int8_t>(index);
}

void Registers::free(int index) {
  if (const Node* const value = std::exchange(held_[index], {}).value) {
    register_by_id_[value->id] = kNone;
  }
}

void Registers::spill(int index) {
  if (Holding& holding = held_[index];
      holding.value != nullptr && !std::exchange(holding.is_spilled, true)) {
    write_move(assembler_, {spill_slot_of(*holding.value), in_register(index)});
  }
}

void Registers::free_dying() {
  for (const Node* value : liveness_.dying_at(*node_)) {
    if (const int index = register_by_id_[value->id]; index != kNone) {
      free(index);
      locked_ &= ~(1U << index);
    }
  }
}

bool Registers::is_dying(const Node& value) const {
  return std::ranges::count(liveness_.dying_at(*node_), &value) != 0;
}

Location Registers::spill_slot_of(const Node& value) {
  int32_t& slot = slot_by_id_[value.id];
  if (slot == kNone) {
    slot = std::ranges::find_if(slot_needs_, [&](uint32_t need) { return need < position_; }) -
           slot_needs_.begin();
    slot_needs_.resize(std::max<size_t>(slot_needs_.size(), slot + 1));
    slot_needs_[slot] = liveness_.last_need(value);
  }
  return {Location::kSpillSlot, first_slot_ + slot};
}

Location Registers::location_of(const Node& value) const {
  switch (value.op) {
    case Op::kConstant:
      return {Location::kConstant, value.number};
    case Op::kFrame:
      return in_register(Named::R14);
    case Op::kThread:
      return in_register(Named::R15);
    case Op::kScratch:
      return in_register(Named::RSP);
    default:
      assert(register_by_id_[value.id] != kNone || slot_by_id_[value.id] != kNone);
      return register_by_id_[value.id] != kNone
                 ? in_register(register_by_id_[value.id])
                 : Location{Location::kSpillSlot, first_slot_ + slot_by_id_[value.id]};
  }
}

int Registers::find_free(const Holdings& holdings, const Node& value) const {
  const auto is_free = [&](int index) {
    return holdings[index].value == nullptr && (locked_ >> index & 1) == 0;
  };
  if (!value.is_float && liveness_.outlives_a_call(value)) {
    if (const auto found = std::ranges::find_if(kept_registers(), is_free);
        found != kept_registers().end()) {
      return *found;
    }
  }
  const std::span<const int> all = registers_for(value);
  const auto found = std::ranges::find_if(all, is_free);
  return found != all.end() ? *found : kNone;
}

int Registers::take_register(const Node& value, const Node* like) {
  const int liked = like != nullptr && is_dying(*like) ? register_by_id_[like->id] : kNone;
  if (&value == node_) {
    free_dying();
  }
  int index = liked != kNone ? liked : find_free(held_, value);
  if (index == kNone) {
    const auto lateness = [&](int each) -> uint64_t {
      return (locked_ >> each & 1) != 0
                 ? 0
                 : uint64_t{liveness_.next_use(*held_[each].value, position_)} * 2 +
                       held_[each].is_spilled;
    };
    index = *std::ranges::max_element(registers_for(value), {}, lateness);
    spill(index);
    free(index);
  }
  hold(index, value, &value != node_);
  return index;
}

int Registers::load(const Node& value) {
  const Location location = location_of(value);
  int index = static_cast<int>(location.number);
  if (location.kind == Location::kSpillSlot) {
    index = take_register(value, nullptr);
    write_move(assembler_, {in_register(index), location});
  }
  locked_ |= 1U << index;
  return index;
}

Xbyak::Reg64 Registers::read(const Node& value, const Xbyak::Reg64& scratch) {
  if (!value.is_constant()) {
    return Xbyak::Reg64(load(value));
  }
  assembler_.load_number(scratch, value.number);
  return scratch;
}

Xbyak::Xmm Registers::read_float(const Node& value, const Xbyak::Xmm& scratch) {
  if (!value.is_constant()) {
    return Xbyak::Xmm(load(value) - kFirstFloatRegister);
  }
  write_move(assembler_, {in_register(kFirstFloatRegister + scratch.getIdx()), location_of(value)});
  return scratch;
}

Xbyak::Reg64 Registers::define(const Node* like) {
  return Xbyak::Reg64(take_register(*node_, like));
}

Xbyak::Xmm Registers::define_float(const Node* like) {
  return Xbyak::Xmm(take_register(*node_, like) - kFirstFloatRegister);
}

void Registers::vacate(const Xbyak::Reg64& wanted) {
  spill(wanted.getIdx());
  free(wanted.getIdx());
  locked_ |= 1U << wanted.getIdx();
}

void Registers::save_for_call(bool overwrites_all) {
  for (int index = 0; index < kRegisterCount; ++index) {
    const Holding holding = held_[index];
    if (holding.value == nullptr || is_dying(*holding.value) ||
        (!overwrites_all && is_kept_by_calls(index))) {
      continue;
    }
    const bool is_wanted = !overwrites_all && !holding.value->is_float &&
                           liveness_.next_use(*holding.value, position_ + 1) != Liveness::kNever;
    const auto kept =
        std::ranges::find(kept_registers(), nullptr, [&](int each) { return held_[each].value; });
    if (is_wanted && kept != kept_registers().end()) {
      write_move(assembler_, {in_register(*kept), in_register(index)});
      free(index);
      hold(*kept, *holding.value, holding.is_spilled);
    } else {
      spill(index);
      free(index);
    }
  }
}

Registers::Detour Registers::plan_detour(bool spills_all) {
  Detour detour;
  for (int index = 0; index < kRegisterCount; ++index) {
    const auto [value, is_spilled] = held_[index];
    if (value == nullptr || (!spills_all && is_kept_by_calls(index))) {
      continue;
    }
    const Location slot = spill_slot_of(*value);
    if (!is_spilled) {
      detour.before.push_back({slot, in_register(index)});
    }
    if (!is_kept_by_calls(index)) {
      detour.after.push_back({in_register(index), slot});
    }
  }
  return detour;
}

void Registers::branch_to(const Block& successor) {
  Holdings& holdings = at_block_[successor.index].emplace(held_);
  for (Holding& holding : holdings) {
    if (holding.value != nullptr && !liveness_.is_live_into(successor, *holding.value)) {
      holding = {};
    }
  }
}

// Before a loop, all is spilled once, so that no turn need do it. What the loop uses is loaded.
Registers::Holdings Registers::plan_block(const Block& from, const Block& target) const {
  const bool is_loop = target.is_loop_header();
  const uint32_t start = liveness_.start_of(target);
  const uint32_t end =
      is_loop ? liveness_.end_of(*target.predecessors.back()) : Liveness::kNever - 1;
  const auto is_used = [&](const Node& value) { return liveness_.next_use(value, start) <= end; };
  Holdings plan{};
  const auto give_register = [&](const Node& value, const Node& source, bool is_spilled) {
    const int present = has_trait(source.op, kIsFloating) ? kNone : register_by_id_[source.id];
    const auto free_count = std::ranges::count(registers_for(value), nullptr,
                                               [&](int each) { return plan[each].value; });
    if (free_count > (is_loop ? kSpareInLoops : 0)) {
      plan[present != kNone && plan[present].value == nullptr ? present : find_free(plan, value)] =
          {&value, is_spilled};
    }
  };
  if (!is_loop) {
    for (int index = 0; index < kRegisterCount; ++index) {
      const Node* const value = held_[index].value;
      plan[index] =
          value != nullptr && liveness_.is_live_into(target, *value) ? held_[index] : Holding();
    }
  }
  const size_t edge = index_among_predecessors(from, target);
  for (const Node* phi : target.phis) {
    if (is_used(*phi)) {
      give_register(*phi, *phi->inputs[edge], false);
    }
  }
  if (is_loop) {
    liveness_.for_each_live_into(target, [&](const Node& value) {
      if (is_used(value)) {
        give_register(value, value, true);
      }
    });
  }
  return plan;
}

std::vector<Move> Registers::moves_to(const Block& from, const Block& target) {
  std::optional<Holdings>& planned = at_block_[target.index];
  if (!planned) {
    planned = plan_block(from, target);
  }
  const auto holding_of = [&](const Node& value) {
    return std::ranges::find(*planned, &value, &Holding::value);
  };
  std::vector<Move> moves;
  const size_t edge = index_among_predecessors(from, target);
  for (const Node* phi : target.phis) {
    const auto there = holding_of(*phi);
    moves.push_back(
        {there != planned->end() ? in_register(there - planned->begin()) : spill_slot_of(*phi),
         location_of(*phi->inputs[edge])});
  }
  for (int index = 0; index < kRegisterCount; ++index) {
    if (const Node* const wanted = (*planned)[index].value;
        wanted != nullptr && liveness_.is_live_into(target, *wanted)) {
      moves.push_back({in_register(index), location_of(*wanted)});
    }
    const auto [value, is_spilled] = held_[index];
    if (value != nullptr && !is_spilled && liveness_.is_live_into(target, *value)) {
      if (const auto there = holding_of(*value); there == planned->end() || there->is_spilled) {
        moves.push_back({spill_slot_of(*value), in_register(index)});
      }
    }
  }
  std::erase_if(moves, [](const Move& move) { return move.target == move.source; });
  return moves;
}

}  // namespace krait::jit

// An exit is a stub of ten bytes, and a row in the tables.
#include "x64/emitter.h"
#include "x64/routines.h"

namespace krait::jit {
namespace {

// Neighbouring exits often have the same frames, or the same steps.
template <class T>
uint32_t append_unless_repeated(std::vector<T>& table, std::span<const T> run) {
  if (table.size() < run.size() || !std::ranges::equal(std::span(table).last(run.size()), run)) {
    table.insert(table.end(), run.begin(), run.end());
  }
  return table.size() - run.size();
}

PlacedStep place(Emitter& e, const Step& step, bool is_in_slots) {
  PlacedStep placed{PlacedStep::kUnmade, false,     step.needs_retaining, step.destination,
                    step.frame,          step.slot, step.part_count,      step.unmade};
  if (step.value == nullptr) {
    return placed;
  }
  Location location = e.registers.location_of(*step.value);
  if (location.kind == Location::kConstant) {
    std::vector<uint64_t>& constants = e.tables.constants;
    const size_t index = std::ranges::find(constants, location.number) - constants.begin();
    if (index == constants.size()) {
      constants.push_back(location.number);
    }
    location.number = static_cast<int64_t>(index);
  } else if (is_in_slots) {
    location = e.registers.spill_slot_of(*step.value);
  }
  static_assert(int{PlacedStep::kSpillSlot} == Location::kSpillSlot &&
                int{PlacedStep::kConstant} == Location::kConstant);
  placed.source = static_cast<PlacedStep::Source>(location.kind);
  placed.is_float = step.value->is_float;
  placed.index = static_cast<uint16_t>(location.number);
  e.is_too_large |= location.number > UINT16_MAX;
  return placed;
}

}  // namespace

uint32_t Emitter::record_exit(const Node& node, bool is_in_slots) {
  const Snapshot& snapshot = *node.snapshot;
  is_too_large |= snapshot.steps.size() > kMostSteps || snapshot.frames.size() > kMostFrames;
  std::pmr::vector<PlacedStep> steps(graph.arena());
  steps.reserve(snapshot.steps.size());
  for (const Step& step : snapshot.steps) {
    steps.push_back(place(*this, step, is_in_slots));
  }
  const Exit exit{append_unless_repeated<FrameRecord>(tables.frames, snapshot.frames),
                  append_unless_repeated<PlacedStep>(tables.steps, steps),
                  static_cast<uint16_t>(steps.size()), static_cast<uint8_t>(snapshot.frames.size()),
                  node.reason};
  if (tables.exits.empty() || tables.exits.back() != exit) {
    tables.exits.push_back(exit);
  }
  return tables.exits.size() - 1;
}

Label Emitter::exit_for(const Node& node) {
  const uint32_t number = record_exit(node, false);
  if (exit_stubs.empty() || exit_stubs.back().second != number) {
    exit_stubs.emplace_back(a.make_label(), number);
  }
  return exit_stubs.back().first;
}

void Emitter::write_exits() {
  const Label common = a.make_label();
  for (const auto& [label, number] : exit_stubs) {
    a.bind(label);
    a.mov(a.ecx, number);
    a.jump(common);
  }
  a.bind(common);
  a.call_function(routines.leave);
  a.bind(abandon);
  write_return();
}

}  // namespace krait::jit

#include "machine/displacement.h"

#include <span>

#include "machine/hand_over.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

// Null if the frame is in a move. Moves share their position with the operation that they serve.
const Operation* operation_at(Translation& translation, uint32_t position) {
  for (const Operation& operation : translation.operations) {
    const Specialization* kind = translation.site_of(operation).specialization;
    if (operation.position == position && kind != &kMove && kind != &kMoveTwo && kind != &kSwap) {
      return &operation;
    }
  }
  return nullptr;
}

}  // namespace

void note_displacement(const KrFrame* written, uint32_t variable) {
  Translation* translation = find_translation(
      *written->code, written->backend == &traced_backend ? traced_backend : backend);
  if (translation == nullptr) {
    return;
  }
  const Operation* operation = operation_at(*translation, written->position);
  const Site* site = operation != nullptr ? &translation->site_of(*operation) : nullptr;
  if (site == nullptr || has_trait(site->opcode, KR_ENDS_BLOCK)) {
    return;
  }
  // An operator needs its operands again if the method that it waits for refuses them.
  const bool keeps_operands = site->opcode == KR_BINARY_OP || site->opcode == KR_COMPARE_OP;
  const size_t floor = written->code->variable_count + site->floor;
  for (const Deferred& entry :
       std::span(translation->deferred).subspan(site->first_deferred, site->deferred_count)) {
    const bool stays_on_stack = entry.slot < floor;
    if (!entry.is_constant && entry.variable == variable && (stays_on_stack || keeps_operands)) {
      translation->displacements.push_back(
          {written, operation, entry.variable, stays_on_stack, written->slots[variable]});
      return set_trapped(*translation, true);
    }
  }
}

bool was_just_displaced(Machine& machine, const Translation& translation) {
  return std::ranges::any_of(translation.displacements, [&](const Displacement& each) {
    return each.frame == machine.frame && each.stays_on_stack && each.during + 1 == machine.ip;
  });
}

void forget_displacements(Machine& machine, Translation& translation) {
  std::erase_if(translation.displacements,
                [&](const Displacement& each) { return each.frame == machine.frame; });
}

}  // namespace krait::quicken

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

void note_displacement(const KrFrame& written, uint32_t variable) {
  Translation* translation = find_translation(*written.code);
  if (written.backend != &backend || translation == nullptr) {
    return;
  }
  const Operation* operation = operation_at(*translation, written.position);
  const Site* site = operation != nullptr ? &translation->site_of(*operation) : nullptr;
  if (site == nullptr || has_trait(site->opcode, KR_ENDS_BLOCK)) {
    return;
  }
  const size_t floor = written.code->variable_count + site->floor;
  for (const Deferred& entry :
       std::span(translation->deferred).subspan(site->first_deferred, site->deferred_count)) {
    if (!entry.is_constant && entry.variable == variable && entry.slot < floor) {
      translation->displacements.push_back(
          {&written, operation, entry.variable, written.slots[variable]});
      return set_trapped(*translation, true);
    }
  }
}

bool was_just_displaced(const Translation& translation) {
  return std::ranges::any_of(translation.displacements, [](const Displacement& each) {
    return each.frame == frame && each.during + 1 == ip;
  });
}

void forget_displacements(Translation& translation) {
  std::erase_if(translation.displacements,
                [](const Displacement& each) { return each.frame == frame; });
}

}  // namespace krait::quicken

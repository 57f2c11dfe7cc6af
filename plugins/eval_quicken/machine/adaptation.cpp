// When an operation is specialized, and when it is specialized anew.
//
// A site counts its generic executions down. At zero it looks at the operands of the moment and
// rewrites itself. Each attempt doubles the next count, so a site that cannot be specialized, or
// that alternates between types, soon spends next to no time on trying.
#include "machine/statistics.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

constexpr uint32_t kMissesTolerated = 52;
constexpr uint32_t kWaitAfterFailure = 4;
constexpr uint8_t kMostDoublings = 12;

void specialize(Site& site, Chooser chooser) {
  if (site.specialization != nullptr) {
    count(&Tally::undone, *site.specialization);
  }
  Choice choice = chooser(site);
  const Handler handler =
      choice.specialization != nullptr ? choice.specialization->handler_for(ip->form) : nullptr;
  if (handler == nullptr && choice.failure == nullptr) {
    choice = give_up("a constant operand of this kind");
  }
  if (find_translation(*frame->code)->trapped_for == nullptr) {
    ip->handler = handler != nullptr ? handler : adapt;
  }
  site.specialization = choice.specialization;
  site.failure = choice.failure;
  site.countdown = (handler != nullptr ? kMissesTolerated : kWaitAfterFailure) << site.attempts;
  site.attempts = std::min<uint8_t>(site.attempts + 1, kMostDoublings);
  if (handler != nullptr) {
    count(&Tally::applied, *site.specialization);
  } else {
    count_failure(site);
  }
}

[[gnu::noinline]] void count_down() {
  Site& site = current_site();
  // An operation also declines for an interrupt, which is no fault of its guess. A back edge serves
  // it, and so does the start of a call. Anywhere else it could split the likes of `count += 1`.
  if (is_interrupted(*thread)) [[unlikely]] {
    const bool is_back_edge = site.opcode == KR_FOR_ITER || site.opcode == KR_JUMP_BACKWARD;
    return is_back_edge ? serve_interrupts() : run_generically();
  }
  if (site.specialization != nullptr) {
    count(&Tally::missed, *site.specialization);
  }
  const Chooser chooser = --site.countdown == 0 ? chooser_for(site.opcode) : nullptr;
  if (chooser != nullptr) {
    specialize(site, chooser);
  } else {
    run_generically();
  }
}

}  // namespace

Handler handler_of(const Operation& operation, const Site& site) {
  const Specialization* chosen = site.fixed != nullptr ? site.fixed : site.specialization;
  if (chosen != nullptr) {
    return chosen->handler_for(operation.form);
  }
  return chooser_for(site.opcode) != nullptr ? adapt : generic;
}

void adapt() {
  count_down();
  continue_at_ip();
}

void generic() {
  run_generically();
  continue_at_ip();
}

}  // namespace krait::quicken

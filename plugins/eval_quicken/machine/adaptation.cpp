// When an operation is specialized, and when it is specialized anew.
//
// A site counts its generic executions down. At zero it looks at the operands of the moment and
// rewrites itself. Each attempt doubles the next count, so a site that cannot be specialized, or
// that alternates between types, soon spends next to no time on trying.
#include "machine/hand_over.h"
#include "observation/probes.h"
#include "observation/statistics.h"
#include "operations/operations.h"

namespace krait::quicken {
namespace {

constexpr uint32_t kMissesTolerated = 52;
constexpr uint32_t kWaitAfterFailure = 4;
constexpr uint8_t kMostDoublings = 12;

// A miss costs several general executions. So a site that has been undone this often rests between
// specializations, for several times the misses that it took.
constexpr uint8_t kAttemptsBeforeResting = 3;
constexpr uint32_t kRest = 8 * kMissesTolerated;

void install(Site& site, Choice choice, uint32_t count) {
  site.specialization = choice.specialization;
  site.failure = choice.failure != nullptr ? number_of(choice.failure) : 0;
  site.countdown = count << site.attempts;
  site.attempts = std::min<uint8_t>(site.attempts + 1, kMostDoublings);
  if (choice.failure != nullptr && family_of(site.opcode).general != nullptr) {
    ip->general = {site.argument, std::exchange(site.countdown, 1)};
  }
  refresh_handler(*find_translation(*frame->code), *ip);
  tell_probe(&Probe::note_attempt, site);
}

void specialize(Site& site, const Family& family) {
  if (site.specialization != nullptr) {
    count(&Tally::undone, *site.specialization);
    site.was_specialized = true;
    if (site.attempts >= kAttemptsBeforeResting && family.general != nullptr) {
      install(site, give_up("operands that keep changing"), kRest);
      return count_failure(site);
    }
  }
  Choice choice = family.choose(site);
  if (choice.specialization != nullptr && choice.specialization->handler_for(ip->form) == nullptr) {
    choice = give_up("a constant operand of this kind");
  }
  if (choice.specialization != nullptr) {
    install(site, choice, kMissesTolerated);
    count(&Tally::applied, *site.specialization);
  } else {
    install(site, choice, kWaitAfterFailure);
    count_failure(site);
  }
}

[[gnu::noinline]] void count_down() {
  Site& site = current_site();
  // An operation also declines for an interrupt, which is no fault of its guess. A back edge serves
  // it, and so does the start of a call. Anywhere else it could split the likes of `count += 1`.
  if (is_interrupted(*thread)) [[unlikely]] {
    const bool is_back_edge = site.opcode == KR_FOR_ITER || site.opcode == KR_JUMP_BACKWARD;
    if (!is_back_edge) {
      return run_generically();
    }
    tell_probe(&Probe::note_retry, site);
    return serve_interrupts();
  }
  if (const Specialization* missed = site.specialization) {
    if (missed->widen != nullptr && missed->widen(site)) {
      return tell_probe(&Probe::note_retry, site);
    }
    count(&Tally::missed, *missed);
    tell_probe(&Probe::note_miss, site);
  }
  if (--site.countdown != 0) {
    return run_generically();
  }
  const Family family = family_of(site.opcode);
  return family.choose != nullptr ? specialize(site, family) : run_generically();
}

}  // namespace

Handler handler_of(const Operation& operation, const Site& site) {
  if (site.specialization != nullptr) {
    return site.specialization->handler_for(operation.form);
  }
  const Family family = family_of(site.opcode);
  if (site.failure != 0 && family.general != nullptr) {
    return family.general->handler_for(operation.form);
  }
  return family.choose != nullptr ? adapt : generic;
}

void refresh_handler(Translation& translation, Operation& operation) {
  Handler handler = handler_of(operation, translation.site_of(operation));
  if (translation.probes != nullptr) [[unlikely]] {
    probe_of(translation, operation).handler = std::exchange(handler, probe);
  }
  operation.handler = translation.is_trapped ? trap : handler;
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

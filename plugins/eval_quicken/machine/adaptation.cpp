// When an operation is specialized, and when it is specialized anew.
//
// A site counts its generic executions down. At zero it looks at the operands of the moment and
// rewrites itself. Each attempt doubles the next count, so a site that cannot be specialized, or
// that alternates between types, soon spends next to no time on trying.
#include "machine/hand_over.h"
#include "machine/observer.h"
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

void fill_cache(Operation& operation, [[maybe_unused]] const Site& site, const Choice& choice) {
  const size_t size = choice.specialization->cache_size;
  assert(size <= Operation::cache_room(operation.form, has_trait(site.opcode, KR_JUMPS_FORWARD)));
  std::memcpy(&operation.cache<std::byte>(), &choice.cache, size);
}

void install(Machine& machine, Site& site, const Choice& choice, uint32_t count) {
  site.specialization = choice.specialization;
  site.failure = choice.failure != nullptr ? number_of(choice.failure) : 0;
  site.countdown = count << site.attempts;
  site.attempts = std::min<uint8_t>(site.attempts + 1, kMostDoublings);
  if (choice.specialization != nullptr) {
    fill_cache(*machine.ip, site, choice);
  } else if (const Specialization* general = family_of(site.opcode).general) {
    fill_cache(*machine.ip, site, {general});
    machine.ip->cache<GeneralCache>() = {site.argument, std::exchange(site.countdown, 1)};
  }
  refresh_handler(machine.translation(), *machine.ip);
  tell_probe(machine, &Probe::note_attempt);
}

void specialize(Machine& machine, Site& site, const Family& family) {
  if (site.specialization != nullptr) {
    count(&Tally::undone, *site.specialization);
    site.was_specialized = true;
    if (site.attempts >= kAttemptsBeforeResting && family.general != nullptr) {
      install(machine, site, give_up("operands that keep changing"), kRest);
      return count_failure(site);
    }
  }
  Choice choice = family.choose(machine, site);
  if (choice.specialization != nullptr &&
      choice.specialization->handler_for(machine.ip->form) == nullptr) {
    choice = give_up("a constant operand of this kind");
  }
  if (choice.specialization != nullptr) {
    install(machine, site, choice, kMissesTolerated);
    count(&Tally::applied, *site.specialization);
  } else {
    install(machine, site, choice, kWaitAfterFailure);
    count_failure(site);
  }
}

[[gnu::noinline]] void count_down(Machine& machine) {
  Site& site = machine.site();
  // An operation also declines for an interrupt, which is no fault of its guess. A back edge serves
  // it, and so does the start of a call. Anywhere else it could split the likes of `count += 1`.
  if (is_interrupted(*machine.thread)) [[unlikely]] {
    const bool is_back_edge = site.opcode == KR_FOR_ITER || site.opcode == KR_JUMP_BACKWARD;
    if (!is_back_edge) {
      return run_generically(machine);
    }
    tell_probe(machine, &Probe::note_retry);
    return serve_interrupts(machine);
  }
  if (const Specialization* missed = site.specialization) {
    if (missed->widen != nullptr && missed->widen(machine)) {
      return tell_probe(machine, &Probe::note_retry);
    }
    count(&Tally::missed, *missed);
    tell_probe(machine, &Probe::note_miss);
  }
  if (--site.countdown != 0) {
    return run_generically(machine);
  }
  const Family family = family_of(site.opcode);
  return family.choose != nullptr ? specialize(machine, site, family) : run_generically(machine);
}

// The handler of an operation that never is specialized.
KR_CONVENTION Operation* generic(KR_STATE_PARAMETERS) {
  Machine machine{{KR_STATE_RECEIVED}};
  machine.aside(run_generically);
  KR_GO_ON(machine);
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
  const Site& site = translation.site_of(operation);
  Handler handler =
      is_observed(translation, site) ? interpose<observe> : handler_of(operation, site);
  if (translation.probes != nullptr) [[unlikely]] {
    probe_of(translation, operation).handler = std::exchange(handler, interpose<probe>);
  }
  operation.handler = translation.is_trapped ? interpose<spring_trap> : handler;
}

void refresh_handlers(Translation& translation) {
  for (Operation& operation : translation.operations) {
    refresh_handler(translation, operation);
  }
}

KR_CONVENTION Operation* adapt(KR_STATE_PARAMETERS) {
  Machine machine{{KR_STATE_RECEIVED}};
  machine.aside(count_down);
  KR_GO_ON(machine);
}

}  // namespace krait::quicken

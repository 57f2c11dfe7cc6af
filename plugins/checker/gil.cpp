#include "gil.h"

#include <algorithm>
#include <cstdio>

#include "calls.h"

namespace krait::checker {
namespace {

constexpr std::string_view kAllowedWithoutGil[] = {"adopt_thread", "drop_value",    "find_x_option",
                                                   "gil_turn",     "is_finalizing", "option_level",
                                                   "post_error"};

// Other threads change counts while this one is without the GIL, so all that time is one pause.
struct Absence {
  Thread* thread;
  Ledger* ledger;  // null outside a checked call
  uint64_t turn;   // with which it gave the GIL up
  bool has_ended_early = false;
};

thread_local std::vector<Absence> absences;

}  // namespace

void step_aside(KrThread* thread) {
  if (running_ledger != nullptr) {
    running_ledger->step_aside();
  }
  absences.push_back({thread, std::exchange(running_ledger, nullptr), gil_turn()});
  release_gil(*thread);
}

void step_back(KrThread* thread) {
  if (absences.empty()) {
    acquire_gil(*thread);
    return;
  }
  const Absence absence = absences.back();
  absences.pop_back();
  if (!absence.has_ended_early) {
    acquire_gil(*thread);
  }
  running_ledger = absence.ledger;
  if (running_ledger != nullptr) {
    running_ledger->step_back(!absence.has_ended_early && gil_turn() == absence.turn + 1);
  }
}

void insist_on_gil(const char* service) {
  if (gil_turn() != 0 || std::ranges::count(kAllowedWithoutGil, service) != 0 || is_finalizing()) {
    return;
  }
  // At once, since the module may go on to crash, or to wait for a thread that needs the GIL.
  std::fprintf(stderr, "krait: -X checked: a native module called %s without the GIL\n", service);
  if (absences.empty()) {
    return;
  }
  Absence& absence = absences.back();
  acquire_gil(*absence.thread);
  absence.has_ended_early = true;
  if (absence.ledger != nullptr) {
    absence.ledger->note_service_without_gil(service);
  }
}

}  // namespace krait::checker

// With `-X sites` or `-X stress`, `probe` stands before every operation's handler. So the real
// handlers are the same whether they are watched or not.
#pragma once

#include "machine/specialization.h"

namespace krait::quicken {

struct Probe {
  // What an operation met: the classes' names of its operands, or where its name was found.
  struct Operands {
    Ref first;
    Ref second;  // null if there is none
  };

  void note_attempt(Machine& machine);
  void note_miss(Machine& machine);
  // The operation has done nothing, and is about to run again.
  void note_retry(Machine& machine);

  Handler handler = nullptr;
  uint64_t runs = 0;
  uint64_t specialized_runs = 0;  // misses included
  uint64_t misses = 0;
  uint32_t steady_runs = 0;  // since the last miss or attempt
  bool is_specialized = false;
  bool has_stepped_aside = false;          // for `-X steady_runs`
  const Specialization* missed = nullptr;  // the last that did
  Operands expected;                       // by that one
  Operands unexpected;                     // at the last miss or failure
  Operands present;                        // at the last attempt
  Ref attribute_class;  // the name of the class of what the owner's class had, at a failure
};

Handler probe(Machine& machine);
void attach_probes(Translation& translation);

inline Probe& probe_of(Translation& translation, const Operation& operation) {
  return translation.probes[&operation - translation.operations.data()];
}

// Tells the current operation's probe, if there is one.
inline void tell_probe(Machine& machine, void (Probe::*note)(Machine&)) {
  if (Translation& translation = machine.translation(); translation.probes != nullptr) {
    (probe_of(translation, *machine.ip).*note)(machine);
  }
}

// All code that has been translated under `-X sites`. It is kept alive for the report.
const std::vector<Ref>& recorded_code();

}  // namespace krait::quicken

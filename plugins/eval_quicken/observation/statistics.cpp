#include "observation/statistics.h"

#include <semantics/rows.h>

#include <map>

#include "observation/probes.h"

namespace krait::quicken {
namespace {

using semantics::add_row;
using semantics::put;

// These are never destroyed, since daemon threads outlive the static objects.
auto& counted = *new std::vector<const Specialization*>;
auto& failures = *new std::map<std::pair<uint8_t, uint8_t>, uint64_t>;  // by opcode and reason
auto& reasons = *new std::vector<const char*>{nullptr};  // each is a literal, so they are few

// Several definitions may share a name.
Ref table_of_specializations(Thread& caller) {
  std::map<std::string_view, Tally> sums;
  for (const Specialization* each : counted) {
    Tally& sum = sums[each->name];
    sum.applied += each->tally->applied;
    sum.missed += each->tally->missed;
    sum.undone += each->tally->undone;
  }
  Ref table = KR_TRY(make_list(caller, {}));
  for (const auto& [name, sum] : sums) {
    KR_TRY(add_row(caller, table, "specialization"_name, name, "applied"_name, sum.applied,
                   "missed"_name, sum.missed, "undone"_name, sum.undone));
  }
  return table;
}

Ref table_of_failures(Thread& caller) {
  std::map<std::pair<std::string_view, std::string_view>, uint64_t> sums;
  for (const auto& [what, attempts] : failures) {
    sums[{opcode_name(what.first), reasons[what.second]}] += attempts;
  }
  Ref table = KR_TRY(make_list(caller, {}));
  for (const auto& [what, attempts] : sums) {
    KR_TRY(add_row(caller, table, "instruction"_name, what.first, "attempts"_name, attempts,
                   "reason"_name, what.second));
  }
  return table;
}

Ref table_of_code(Thread& caller) {
  Ref table = KR_TRY(make_list(caller, {}));
  for (const Value code : recorded_code()) {
    const Translation& translation = *find_translation(code.as<Code>());
    uint64_t runs = 0;
    for (size_t i = 0; i < translation.operations.size(); ++i) {
      runs += translation.probes[i].runs;
    }
    KR_TRY(add_row(caller, table, "runs"_name, runs, "code"_name, code));
  }
  return table;
}

}  // namespace

uint8_t number_of(const char* reason) {
  if (std::ranges::count(reasons, reason) == 0) {
    reasons.push_back(reason);
  }
  return std::ranges::find(reasons, reason) - reasons.begin();
}

const char* reason_of(const Site& site) {
  return reasons[site.failure];
}

void count(uint64_t Tally::*counter, const Specialization& specialization) {
  Tally& tally = *specialization.tally;
  if ((tally.applied | tally.missed | tally.undone) == 0) {
    counted.push_back(&specialization);
  }
  ++(tally.*counter);
}

void count_failure(const Site& site) {
  ++failures[{static_cast<uint8_t>(site.opcode), site.failure}];
}

Ref statistics(Thread& caller) {
  Ref tables = KR_TRY(make_dict(caller));
  KR_TRY(put(caller, tables, "specializations"_name, KR_TRY(table_of_specializations(caller))));
  KR_TRY(put(caller, tables, "failures"_name, KR_TRY(table_of_failures(caller))));
  KR_TRY(put(caller, tables, "code"_name, KR_TRY(table_of_code(caller))));
  return tables;
}

}  // namespace krait::quicken

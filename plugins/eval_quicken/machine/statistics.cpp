#include "machine/statistics.h"

#include <cinttypes>
#include <cstdio>
#include <map>

namespace krait::quicken {
namespace {

std::map<std::string_view, Tally> tallies;
std::map<std::pair<std::string_view, std::string_view>, uint64_t> failures;

// Each is a literal in some chooser, so they are few.
std::vector<const char*>& reasons = *new std::vector<const char*>{nullptr};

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

Tally& tally_of(const Specialization& specialization) {
  return tallies[specialization.name];
}

void count_failure(const Site& site) {
  if (keeps_statistics) {
    ++failures[{opcode_name(site.opcode), reason_of(site)}];
  }
}

void report_statistics() {
  std::fprintf(stderr, "%-36s %10s %10s %10s\n", "specialization", "applied", "missed", "undone");
  for (const auto& [name, tally] : tallies) {
    std::fprintf(stderr, "%-36s %10" PRIu64 " %10" PRIu64 " %10" PRIu64 "\n", name.data(),
                 tally.applied, tally.missed, tally.undone);
  }
  if (!failures.empty()) {
    std::fprintf(stderr, "\n%-36s %10s  %s\n", "not specialized", "attempts", "reason");
  }
  for (const auto& [what, attempts] : failures) {
    std::fprintf(stderr, "%-36s %10" PRIu64 "  %s\n", what.first.data(), attempts,
                 what.second.data());
  }
}

}  // namespace krait::quicken

#include "machine/statistics.h"

#include <cinttypes>
#include <cstdio>
#include <map>

namespace krait::quicken {
namespace {

std::map<std::string_view, Tally> tallies;
std::map<std::pair<std::string_view, std::string_view>, uint64_t> failures;

}  // namespace

Tally& tally_of(const Specialization& specialization) {
  return tallies[specialization.name];
}

void count_failure(const Site& site) {
  if (keeps_statistics) {
    ++failures[{opcode_name(site.opcode), site.failure}];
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

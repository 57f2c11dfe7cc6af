#include "tiers/budget.h"

#include <algorithm>
#include <ctime>

#include "settings.h"

namespace krait::jit {
namespace {

constexpr double kShare = 0.05;
constexpr double kFirstSeconds = 0.001;
// What a long run has not used is not all saved up for one pause.
constexpr double kMostSeconds = 0.05;
// Code that has run so many times the threshold is likely to go on long enough.
constexpr uint32_t kSureToRepay = 10;
// A small function may be compiled on credit, and a large one waits until it can be paid for.
constexpr double kMostDebt = 0.005;
constexpr double kSecondsForEachUnit = 5e-6;

double seconds_left = kFirstSeconds;
std::clock_t last_look = 0;

}  // namespace

// The clock starts again in the child of a fork.
bool is_affordable(const Code& code) {
  if (!settings.has_budget || code.heat / kSureToRepay >= settings.threshold) {
    return true;
  }
  const std::clock_t now = std::clock();
  const double seconds =
      static_cast<double>(std::max<std::clock_t>(now - last_look, 0)) / CLOCKS_PER_SEC;
  last_look = now;
  seconds_left = std::min(seconds_left + kShare * seconds, kMostSeconds);
  return seconds_left > std::max(code.unit_count * kSecondsForEachUnit - kMostDebt, 0.0);
}

void spend(std::chrono::duration<double> time) {
  seconds_left -= time.count();
}

}  // namespace krait::jit

#include "settings.h"

#include <semantics/options.h>
#include <semantics/stress.h>

namespace krait::jit {

Status read_settings(Thread& thread) {
  KR_TRY(semantics::read_count_option(thread, "jit", settings.threshold));
  settings.has_budget = find_x_option("jit") == nullptr;
  settings.writes_perf_map = find_x_option("perf") != nullptr;
  settings.records_sites = find_x_option("sites") != nullptr;
  settings.fails_guards = semantics::is_stressed("guards");
  return Ok;
}

}  // namespace krait::jit

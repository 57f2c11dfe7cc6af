#include "checking.h"

#include <layouts/checker.h>

#include "optional_services.h"

namespace krait {
namespace {

// Null on failure.
const CheckerService* load_checker(Thread& thread) {
  const auto* checker = find_optional_service<CheckerService>(KR_CHECKER_SERVICE, "checker");
  if (checker == nullptr) {
    raise(thread, ImportError, "-X checked: {}", runtime.host->last_error());
  }
  return checker;
}

}  // namespace

Status check_module(Thread& thread, const std::string& file) {
  KR_TRY(load_checker(thread))->watch(runtime.host->load(file.c_str()));
  return Ok;
}

Status check_backends(Thread& thread) {
  KR_TRY(load_checker(thread))->watch_backends(runtime.options.swaps_backends);
  return Ok;
}

}  // namespace krait

#include "checking.h"

#include <layouts/checker.h>

namespace krait {
namespace {

// Null on failure.
const CheckerService* load_checker(Thread& thread) {
  constexpr KrService kWanted = KR_CHECKER_SERVICE;
  const void* checker =
      runtime.host->find_service(runtime.host->provider_of(kWanted.id, "checker"), &kWanted);
  if (checker == nullptr) {
    raise(thread, ImportError, "-X checked: {}", runtime.host->last_error());
  }
  return static_cast<const CheckerService*>(checker);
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

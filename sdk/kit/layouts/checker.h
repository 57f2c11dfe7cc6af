// The service "checker", through which `runtime` puts a native module under `-X checked`.
#pragma once

#include <krait/abi/plugin.h>

namespace krait {

struct CheckerService {
  KrService service;
  // The plugin has been connected, and its module is about to be initialized.
  void (*watch)(const KrPlugin* plugin);
};

#define KR_CHECKER_SERVICE \
  { "checker", 1, sizeof(krait::CheckerService) }

}  // namespace krait

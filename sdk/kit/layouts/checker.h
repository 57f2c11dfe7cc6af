// The service "checker", through which `runtime` puts native modules and backends under `-X
// checked`.
#pragma once

#include <krait/abi/plugin.h>

namespace krait {

struct CheckerService {
  KrService service;
  // The plugin has been connected, and its module is about to be initialized.
  void (*watch)(const KrPlugin* plugin);
  // From now on, every event of every backend is checked. With `swaps_backends`, frames are also
  // made to leave the chosen backend now and then.
  void (*watch_backends)(bool swaps_backends);
};

#define KR_CHECKER_SERVICE \
  { "checker", 1, sizeof(krait::CheckerService) }

}  // namespace krait

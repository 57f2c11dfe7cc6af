// The services of plugins that are loaded at the first need, and that may have been deleted.
#pragma once

#include "runtime.h"

namespace krait {

// Null if it cannot be had: see the host's `last_error`. `usual` names the default provider.
template <class Service>
const Service* find_optional_service(const KrService& wanted, const char* usual) {
  const char* const provider = runtime.host->provider_of(wanted.id, usual);
  return static_cast<const Service*>(runtime.host->find_service(provider, &wanted));
}

}  // namespace krait

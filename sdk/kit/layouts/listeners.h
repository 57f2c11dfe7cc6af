// The service "listeners". `trace` says that nobody listens only once an event has been reported.
// This says so beforehand, and for a whole code object.
#pragma once

#include <krait/abi/frame.h>

namespace krait {

struct ListenersService {
  KrService service;
  // A bit for each KrTraceEvent that something may want from this code, on any thread. The answer
  // does not grow until `trace_epoch` changes. It runs no Python code.
  uint32_t (*events_for)(const KrCode& code);
};

#define KR_LISTENERS_SERVICE \
  { "listeners", 1, sizeof(krait::ListenersService) }

inline const ListenersService* listeners_service = nullptr;
inline KrRequirement require_listeners() {
  return {KR_LISTENERS_SERVICE, "runtime", reinterpret_cast<const void**>(&listeners_service)};
}

}  // namespace krait

// The service "machine_code", from a fast backend. It writes a frame's `position` only when other
// code can see it, and may give an inlined call no frame at all. So a sampling profiler asks what
// an interrupted address stands for.
#pragma once

#include <krait/abi/frame.h>

namespace krait {

struct CodePosition {
  const KrCode* code;  // borrowed, for as long as the thread stays interrupted
  uint32_t position;
};

struct MachineCodeService {
  KrService service;

  // Writes up to `room` positions, and returns how many: first that of `thread->frame`, and then
  // one for each call that is inlined there. Zero if the address is in no compiled function. A
  // signal handler may call it, in the thread that holds the GIL.
  size_t (*locate)(uintptr_t address, CodePosition* positions, size_t room);
};

#define KR_MACHINE_CODE_SERVICE \
  { "machine_code", 1, sizeof(krait::MachineCodeService) }

}  // namespace krait

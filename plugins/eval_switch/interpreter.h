// The reference loop: decode an instruction, do what it means, and go on. It has no caches, so its
// frames are in portable form after every instruction. See KrInterpreterService.
#pragma once

#include <krait/abi/backend.h>

namespace krait {

extern const KrBackend switch_backend;

KrEvent interpret(KrThread* thread, KrEvent event, const KrBackend* owner, KrInstructionHook hook);
void reconsider_frames(KrThread* thread, const KrBackend* owner);

}  // namespace krait

// Checking what backends do with frames.
#pragma once

namespace krait::checker {

// See CheckerService.
void watch_backends(bool swaps_backends);

}  // namespace krait::checker

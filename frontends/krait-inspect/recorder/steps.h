// A step as one line of JSON. `krait/inspector/step.py` reads them.
#pragma once

#include <krait/conveniences.h>

#include <string>

namespace krait::recorder {

// What an instruction did, other than go on to the next.
struct Outcome {
  const char* verb = nullptr;  // such as "returns"
  Value subject;               // may be null
};

// The frame is in portable form, and has just done the instruction at `position`.
std::string describe_step(Thread& thread, const KrFrame& frame, uint32_t position, Outcome outcome);

}  // namespace krait::recorder

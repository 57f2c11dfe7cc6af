// What each instruction needs of an abstract frame, and what it leaves there.
#pragma once

#include "verifier/abstract_frame.h"

namespace krait::verifier {

// Returns how many entries, from the bottom, are sure to be in place if the instruction raises.
size_t apply(const Code& code, const Instruction& instruction, AbstractFrame& frame);

}  // namespace krait::verifier

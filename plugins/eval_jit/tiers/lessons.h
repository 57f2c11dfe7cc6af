// What an exit teaches the next compilation, and when it is time for one.
#pragma once

#include "tiers/version.h"

namespace krait::jit {

void learn_from_exit(Version& version, Exit& exit);

}  // namespace krait::jit

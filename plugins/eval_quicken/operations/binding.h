// Calling a Python function that takes keywords, `*args` or `**kwargs`, inside the backend.
#pragma once

#include "machine/frames.h"

namespace krait::quicken {

// Enters the function, which takes over the references to itself and to the values. The last values
// are those of the keywords. It declines any call that is wrong or unusual, and changes nothing.
Outcome bind_and_enter(Machine& machine, Value function, Items values, Items keywords,
                       Waiting reason);

}  // namespace krait::quicken

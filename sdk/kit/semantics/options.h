// The `-X` options that both backends read.
#pragma once

#include <krait/conveniences.h>

#include <string>

namespace krait::semantics {

// Empty if the option is not given, and "True" if it has no value.
Result<std::string> x_option(Thread& thread, Value name);

// Whether `-X stress` lists this mode.
Result<bool> is_stressed(Thread& thread, std::string_view mode);

// For `-X stress=swap`, before each instruction. Every few hundred calls it chooses the other one
// of `switch` and `quicken`.
void swap_now_and_then(Thread& thread);

}  // namespace krait::semantics

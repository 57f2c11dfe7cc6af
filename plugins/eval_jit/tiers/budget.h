// Compiling a function takes as long as thousands of calls of it, and a short program has hundreds
// that only just get warm. So the time that goes into it is held to a share of the program's. Code
// that is turned away asks again when it is hotter, and so the hottest comes first.
#pragma once

#include <layouts/callables.h>

#include <chrono>

namespace krait::jit {

inline constexpr std::chrono::microseconds kCostOfFeedback{150};

bool is_affordable(const Code& code);
void spend(std::chrono::duration<double> time);

}  // namespace krait::jit

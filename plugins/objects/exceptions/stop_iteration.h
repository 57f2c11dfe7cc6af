// StopIteration, which carries the result of a generator.
#pragma once

#include "model.h"

namespace krait {

// `exception` is a StopIteration.
Ref stop_iteration_value(Value exception);
Error raise_stop_iteration(Thread& thread, Value value);

}  // namespace krait

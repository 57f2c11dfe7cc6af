// Making ranges and their iterators.
#pragma once

#include "containers/integers.h"

namespace krait {

// The bounds are exact ints, and `step` is not zero.
Ref make_range(Thread& thread, Value start, Value stop, Value step);
Ref make_range_iterator(Thread& thread, Range& range);

}  // namespace krait

#pragma once

#include <cstddef>

namespace krait {

// How many strs are interned now.
size_t count_interned();

}  // namespace krait

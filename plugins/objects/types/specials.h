// What the collector needs of a type's table of special methods.
#pragma once

#include "model.h"

namespace krait {

// For a class that is garbage. The table borrows closures from dicts that are about to be cleared.
void forget_special_closures(Type& type);

}  // namespace krait

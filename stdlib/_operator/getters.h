#pragma once

#include <krait/module.h>

namespace krait::operators {

// Defines itemgetter, attrgetter and methodcaller.
void define_getters(const ModuleBuilder& module);

}  // namespace krait::operators

// `-X checked`, which loads the plugin `checker`.
#pragma once

#include "runtime.h"

namespace krait {

// The module's plugin has been loaded, and has yet to be initialized.
Status check_module(Thread& thread, const std::string& file);
Status check_backends(Thread& thread);

}  // namespace krait

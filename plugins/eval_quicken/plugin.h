#pragma once

#include <krait/services.h>

namespace krait::quicken {

// `eval_switch`, which runs what this backend cannot. It is loaded at the first need. Null, with an
// exception, if that fails.
const KrBackend* reference_backend(Thread& thread);

}  // namespace krait::quicken

// The rows of `krait.operations`.
#pragma once

#include <layouts/internals.h>

namespace krait::jit {

// See KrBackend. Code that has not been compiled is described by `quicken`.
Ref describe(Thread& thread, KrCode* code);

}  // namespace krait::jit

// The modes of `-X stress` that concern backends.
#pragma once

#include <krait/conveniences.h>

namespace krait::semantics {

// Whether `-X stress` lists this mode.
bool is_stressed(std::string_view mode);

// For `-X stress=swap`, before each instruction. Every few hundred calls, it chooses the other one
// of the fallback and `partner`. A null `partner` stands for `quicken`.
void swap_now_and_then(Thread& thread, const KrBackend* partner);

}  // namespace krait::semantics

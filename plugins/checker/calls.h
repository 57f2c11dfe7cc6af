// Calls of a checked module's functions.
#pragma once

#include "ledger.h"

namespace krait::checker {

// The members that lie past the given size are null.
KrClosureSpec at_full_size(const KrClosureSpec* given);
// A closure that checks each call of the module's own, or of `plain_body`. It takes over the data.
Result<KrClosureSpec> stand_in_for(Thread& thread, Value owner, const KrClosureSpec& spec,
                                   KrNativeBody plain_body = nullptr);
// What `closure_spec` would give without the checker.
const KrClosureSpec* spec_behind(const KrClosureSpec* spec);

}  // namespace krait::checker

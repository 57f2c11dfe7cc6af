// Calls of a checked module's functions.
#pragma once

#include "ledger.h"

namespace krait::checker {

// The ledger of the call whose own code this thread is running; or null.
inline thread_local Ledger* running_ledger = nullptr;

// `define_function`, with a body that checks each call of the real one.
bool define_checked_function(KrThread* thread, KrValue owner, const KrFunctionSpec* spec);

}  // namespace krait::checker

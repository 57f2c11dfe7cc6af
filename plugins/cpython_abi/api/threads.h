// What the object model asks of the C side's threads: see ForeignHeap.
#pragma once

#include "bridge/python.h"

namespace krait::cpython {

Status run_pending_calls(Thread& thread);
// Calls what Py_AtExit was given.
void run_exit_functions();

}  // namespace krait::cpython

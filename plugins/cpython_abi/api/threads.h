// What the object model asks of the C side's threads: see ForeignHeap.
#pragma once

#include <services/threads.h>

#include "bridge/excursion.h"

namespace krait::cpython {

inline const ThreadsService* all_threads = nullptr;

// As `c_thread`, for a thread that may not be the calling one.
CThread& c_thread_of(ThreadState& thread);

Status run_pending_calls(Thread& thread);
// Raises what PyThreadState_SetAsyncExc has sent to the calling thread, if it has sent anything.
Status raise_sent_exception(Thread& thread);
// Calls what Py_AtExit was given.
void run_exit_functions();

}  // namespace krait::cpython

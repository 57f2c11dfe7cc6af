// A traced thread's events go to the tools of `sys.monitoring`, and to its trace and profile
// functions.
#pragma once

#include <layouts/listeners.h>

#include "threads/threads.h"

namespace krait {

// These are as `trace`, each for its own listeners.
Result<bool> tell_tools(PythonThread& thread, KrTraceEvent event, Items values);
Result<bool> tell_trace_functions(PythonThread& thread, KrTraceEvent event, Items values);

// And these are as `events_for` in ListenersService.
uint32_t events_for_tools(const KrCode& code);
uint32_t events_for_trace_functions();
extern const ListenersService listeners_table;

Ref call_with_tracing(PythonThread& thread, bool is_on, Value function, Items arguments);
// Calls a function that watches the thread, with tracing off. It may move the frame to another
// line.
Ref call_watcher(PythonThread& thread, Ref function, KrTraceEvent event, Items arguments);

// Whether any tool wants any event.
bool is_monitoring();
// Call this when a thread's functions, or `is_monitoring`, may have changed.
void update_tracing(PythonThread& thread);
// Likewise for every thread, and when memory starts or ceases to be traced.
void update_all_tracing();
void stop_monitoring();

void define_trace_functions(const Builder& sys);
// The module `sys.monitoring`.
Ref make_monitoring(Thread& thread);

}  // namespace krait

#include "tracing/tracing.h"

#include "backends/backends.h"

namespace krait {
namespace {

bool is_watched(const PythonThread& thread) {
  return !thread.is_in_tracer &&
         (thread.tracer || thread.profiler || is_monitoring() || world().memory_tracer != nullptr);
}

// A tracer of memory needs each frame's position at every instruction.
uint32_t events_for(const KrCode& code) {
  const uint32_t for_memory = world().memory_tracer != nullptr ? 1U << KR_TRACE_INSTRUCTION : 0;
  return events_for_tools(code) | events_for_trace_functions() | for_memory;
}

}  // namespace

const ListenersService listeners_table{KR_LISTENERS_SERVICE, events_for};

void update_tracing(PythonThread& thread) {
  if (!std::exchange(thread.is_traced, is_watched(thread)) && thread.is_traced) {
    have_backends_reconsider(thread);
  }
}

void update_all_tracing() {
  start_trace_epoch();
  for (PythonThread* thread : threads.all) {
    update_tracing(*thread);
  }
}

// The frames that are under way were noticed when tracing began, and wait until the call has ended.
Ref call_with_tracing(PythonThread& thread, bool is_on, Value function, Items arguments) {
  const bool was_in_tracer = std::exchange(thread.is_in_tracer, !is_on);
  thread.is_traced = is_watched(thread);
  Ref result = call(thread, function, arguments);
  thread.is_in_tracer = was_in_tracer;
  thread.is_traced = is_watched(thread);
  return result;
}

Ref call_watcher(PythonThread& thread, Ref function, KrTraceEvent event, Items arguments) {
  // A native function, such as a profiler's, is given no frame to move.
  if (function.is_exact<NativeFunction>() && !Value(thread.frame->object)) {
    return call_with_tracing(thread, false, function, arguments);
  }
  const Ref object = KR_TRY(frame_object_of(thread, *thread.frame));
  const std::optional<KrTraceEvent> outer = std::exchange(object.as<FrameObject>().event, event);
  Ref result = call_with_tracing(thread, false, function, arguments);
  object.as<FrameObject>().event = outer;
  return result;
}

Result<bool> trace(Thread& given, KrTraceEvent event, Items values) {
  PythonThread& thread = python_thread(given);
  if (thread.is_in_tracer) {
    return true;
  }
  const bool has_function = KR_TRY(tell_trace_functions(thread, event, values));
  const bool has_tool = is_monitoring() && KR_TRY(tell_tools(thread, event, values));
  return has_function || has_tool;
}

}  // namespace krait

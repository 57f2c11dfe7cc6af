#include "tracing/tracing.h"

namespace krait {

void update_tracing(PythonThread& thread) {
  const bool is_watched = thread.tracer || thread.profiler || is_monitoring();
  if (std::exchange(thread.is_traced, is_watched) || !is_watched) {
    return;
  }
  std::vector<const KrBackend*> told;
  for (const KrFrame* frame = thread.frame; frame != nullptr; frame = frame->caller) {
    const KrBackend* backend = frame->backend;
    if (backend != nullptr && backend->notice_tracing != nullptr &&
        std::ranges::count(told, backend) == 0) {
      told.emplace_back(backend)->notice_tracing(&thread);
    }
  }
}

Ref call_watcher(PythonThread& thread, Ref function, KrTraceEvent event, Items arguments) {
  const Ref object = KR_TRY(frame_object_of(thread, *thread.frame));
  thread.is_in_tracer = true;
  const std::optional<KrTraceEvent> outer = std::exchange(object.as<FrameObject>().event, event);
  Ref result = call(thread, function, arguments);
  object.as<FrameObject>().event = outer;
  thread.is_in_tracer = false;
  return result;
}

Status trace(Thread& given, KrTraceEvent event, Items values) {
  PythonThread& thread = python_thread(given);
  if (thread.is_in_tracer) {
    return Ok;
  }
  KR_TRY(tell_trace_functions(thread, event, values));
  return is_monitoring() ? tell_tools(thread, event, values) : Ok;
}

}  // namespace krait

// `sys.settrace` and `sys.setprofile`, which tell fewer events apart than a backend reports.
#include "tracing/tracing.h"

namespace krait {
namespace {

int32_t line_at(const KrFrame& frame, uint32_t position) {
  return span_at(static_cast<const Code&>(*frame.code), position).line;
}

// Null for an event that neither function hears of.
Value name_of(KrTraceEvent event) {
  switch (event) {
    case KR_TRACE_START:
    case KR_TRACE_RESUME:
    case KR_TRACE_THROW:
      return "call"_name;
    case KR_TRACE_RETURN:
    case KR_TRACE_YIELD:
    case KR_TRACE_UNWIND:
      return "return"_name;
    case KR_TRACE_RAISE:
    case KR_TRACE_STOP_ITERATION:
      return "exception"_name;
    case KR_TRACE_LINE:
    case KR_TRACE_JUMP:
      return "line"_name;
    case KR_TRACE_INSTRUCTION:
      return "opcode"_name;
    case KR_TRACE_CALL:
      return "c_call"_name;
    case KR_TRACE_NATIVE_RETURN:
      return "c_return"_name;
    case KR_TRACE_NATIVE_RAISE:
      return "c_exception"_name;
    default:
      return {};
  }
}

bool is_about_call(KrTraceEvent event) {
  return event == KR_TRACE_CALL || event == KR_TRACE_NATIVE_RETURN ||
         event == KR_TRACE_NATIVE_RAISE;
}

void install(PythonThread& thread, Ref PythonThread::*which, Value function) {
  const Ref previous = std::exchange(thread.*which, function.is_none() ? Value() : function);
  start_trace_epoch();  // even for None, so that backends find out that their reports may end
  update_tracing(thread);
}

bool any_thread_has(Ref PythonThread::*which) {
  return std::ranges::any_of(threads.all, [&](PythonThread* each) { return bool(each->*which); });
}

bool has_function(const PythonThread* thread) {
  return thread->tracer || thread->profiler;
}

bool may_concern_tracers(KrTraceEvent event) {
  return event == KR_TRACE_INSTRUCTION ? world().traces_instructions : !is_about_call(event);
}

// A loop that stays on one line counts as starting that line again.
bool concerns_tracers(const KrFrame& frame, KrTraceEvent event, Items values) {
  if (event == KR_TRACE_JUMP) {
    const auto target = static_cast<uint32_t>(values[0].small_int() / 2);
    return target < frame.position && line_at(frame, target) >= 0 &&
           line_at(frame, target) == line_at(frame, frame.position);
  }
  return may_concern_tracers(event);
}

bool concerns_profilers(KrTraceEvent event) {
  return is_about_call(event) || name_of(event) == "call"_name || name_of(event) == "return"_name;
}

bool is_switched_on(const FrameObject& frame, KrTraceEvent event) {
  if (name_of(event) == "line"_name) {
    return frame.traces_lines;
  }
  return event != KR_TRACE_INSTRUCTION || frame.traces_instructions;
}

Ref argument_for(Thread& thread, KrTraceEvent event, Items values) {
  if (name_of(event) == "exception"_name) {
    const Value traceback = values[0].as<ExceptionObject>().traceback;
    return make_tuple(thread, {type_of(values[0]), values[0], traceback ? traceback : None});
  }
  return event == KR_TRACE_RETURN || event == KR_TRACE_YIELD ? values[0] : None;
}

// The thread's function hears of each call, and answers with the function for that frame.
Status tell_tracer(PythonThread& thread, KrTraceEvent event, Items values) {
  const bool is_call = name_of(event) == "call"_name;
  const Ref object =
      is_call ? KR_TRY(frame_object_of(thread, *thread.frame)) : Ref(thread.frame->object);
  if (!object) {
    return Ok;
  }
  FrameObject& frame = object.as<FrameObject>();
  const Value function = is_call ? thread.tracer : frame.tracer;
  if (!function || !is_switched_on(frame, event)) {
    return Ok;
  }
  if (event == KR_TRACE_LINE) {
    frame.known_position = thread.frame->position;
    frame.known_line = static_cast<int32_t>(values[0].small_int());
  }
  const Ref argument = KR_TRY(argument_for(thread, event, values));
  Ref next = call_watcher(thread, function, event, {object, name_of(event), argument});
  if (!next) {
    install(thread, &PythonThread::tracer, None);
    frame.tracer.reset();
    return Error{};
  }
  if (!next.is_none()) {
    frame.tracer = std::move(next);
  }
  return Ok;
}

// A profiler sees `list.append` as bound to its list. Absent for what is no native function.
Ref native_callee(Thread& thread, Value callable, Value first) {
  if (callable.is<NativeMethod>() && !first.is_absent() &&
      is_subtype(type_of(first), callable.as<NativeMethod>().native->owner)) {
    return call_method(thread, "__get__"_name, {callable, first, type_of(first)});
  }
  return callable.is<NativeFunction>() ? callable : Absent;
}

Status tell_profiler(PythonThread& thread, KrTraceEvent event, Items values) {
  const Ref argument = KR_TRY(is_about_call(event) ? native_callee(thread, values[0], values[1])
                                                   : argument_for(thread, event, values));
  if (argument.is_absent()) {
    return Ok;
  }
  const Ref frame = KR_TRY(frame_object_of(thread, *thread.frame));
  if (!call_watcher(thread, thread.profiler, event, {frame, name_of(event), argument})) {
    install(thread, &PythonThread::profiler, None);
    return Error{};
  }
  return Ok;
}

Ref call_tracing(Thread& thread, Value function, Value arguments) {
  if (!arguments.is_tuple()) {
    return raise(thread, TypeError, "call_tracing() argument 2 must be tuple, not {!t}", arguments);
  }
  return call_with_tracing(python_thread(thread), true, function, tuple_items(arguments));
}

Status audit_change(Thread& thread, Ref PythonThread::*which) {
  return audit(thread,
               {which == &PythonThread::tracer ? "sys.settrace"_name : "sys.setprofile"_name});
}

template <Ref PythonThread::*kWhich>
Status set_function(Thread& thread, Value function) {
  KR_TRY(audit_change(thread, kWhich));
  install(python_thread(thread), kWhich, function);
  return Ok;
}

template <Ref PythonThread::*kWhich>
Status set_everywhere(Thread& thread, Value function) {
  KR_TRY(audit_change(thread, kWhich));
  for (size_t i = 0; i < threads.all.size(); ++i) {
    install(*threads.all[i], kWhich, function);
  }
  return Ok;
}

template <Ref PythonThread::*kWhich>
Value get_function(Thread& thread) {
  const Value function = python_thread(thread).*kWhich;
  return function ? function : None;
}

}  // namespace

Result<bool> tell_trace_functions(PythonThread& thread, KrTraceEvent event, Items values) {
  if (!std::ranges::any_of(threads.all, has_function) || !name_of(event)) {
    return false;
  }
  const bool has_tracer =
      any_thread_has(&PythonThread::tracer) && concerns_tracers(*thread.frame, event, values);
  KR_TRY(has_tracer && thread.tracer ? tell_tracer(thread, event, values) : Ok);
  const bool has_profiler = any_thread_has(&PythonThread::profiler) && concerns_profilers(event);
  KR_TRY(has_profiler && thread.profiler ? tell_profiler(thread, event, values) : Ok);
  return has_tracer || has_profiler;
}

uint32_t events_for_trace_functions() {
  const bool has_tracer = any_thread_has(&PythonThread::tracer);
  const bool has_profiler = any_thread_has(&PythonThread::profiler);
  uint32_t events = 0;
  for (uint32_t i = 0; (has_tracer || has_profiler) && i <= KR_TRACE_NATIVE_RAISE; ++i) {
    const auto event = static_cast<KrTraceEvent>(i);
    if (name_of(event) && ((has_tracer && may_concern_tracers(event)) ||
                           (has_profiler && concerns_profilers(event)))) {
      events |= uint32_t{1} << i;
    }
  }
  return events;
}

void define_trace_functions(const Builder& sys) {
  sys.function("settrace(function, /)", "Have a function told of this thread's calls and lines.",
               named<set_function<&PythonThread::tracer>>);
  sys.function("gettrace()", "Return the trace function, or None.",
               named<get_function<&PythonThread::tracer>>);
  sys.function("setprofile(function, /)",
               "Have a function told of this thread's calls and returns.",
               named<set_function<&PythonThread::profiler>>);
  sys.function("getprofile()", "Return the profile function, or None.",
               named<get_function<&PythonThread::profiler>>);
  sys.function("_settraceallthreads(function, /)", nullptr,
               named<set_everywhere<&PythonThread::tracer>>);
  sys.function("_setprofileallthreads(function, /)", nullptr,
               named<set_everywhere<&PythonThread::profiler>>);
  sys.function("call_tracing(func, args, /)", "Make a call with tracing on, even from a tracer.",
               named<call_tracing>);
}

}  // namespace krait

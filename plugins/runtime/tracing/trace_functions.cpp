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
  update_tracing(thread);
}

// A loop that stays on one line counts as starting that line again.
bool wants(const FrameObject& object, KrTraceEvent event, Items values) {
  if (event == KR_TRACE_JUMP) {
    const KrFrame& frame = *object.frame;
    const auto target = static_cast<uint32_t>(values[0].small_int() / 2);
    return object.traces_lines && target < frame.position && line_at(frame, target) >= 0 &&
           line_at(frame, target) == line_at(frame, frame.position);
  }
  if (event == KR_TRACE_LINE) {
    return object.traces_lines;
  }
  return event == KR_TRACE_INSTRUCTION ? object.traces_instructions : !is_about_call(event);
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
  if (!function || !wants(frame, event, values)) {
    return Ok;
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
  const Value name = name_of(event);
  if (!is_about_call(event) && name != "call"_name && name != "return"_name) {
    return Ok;
  }
  const Ref argument = KR_TRY(is_about_call(event) ? native_callee(thread, values[0], values[1])
                                                   : argument_for(thread, event, values));
  if (argument.is_absent()) {
    return Ok;
  }
  const Ref frame = KR_TRY(frame_object_of(thread, *thread.frame));
  if (!call_watcher(thread, thread.profiler, event, {frame, name, argument})) {
    install(thread, &PythonThread::profiler, None);
    return Error{};
  }
  return Ok;
}

Ref call_tracing(Thread& thread, Value function, Value arguments) {
  if (!arguments.is_tuple()) {
    return raise(thread, TypeError, "call_tracing() argument 2 must be tuple, not {!t}", arguments);
  }
  const bool was_in_tracer = std::exchange(python_thread(thread).is_in_tracer, false);
  Ref result = call(thread, function, tuple_items(arguments));
  python_thread(thread).is_in_tracer = was_in_tracer;
  return result;
}

template <Ref PythonThread::*kWhich>
Status set_function(Thread& thread, Value function) {
  KR_TRY(tell_audit_hooks(
      thread, kWhich == &PythonThread::tracer ? "sys.settrace"_name : "sys.setprofile"_name));
  install(python_thread(thread), kWhich, function);
  return Ok;
}

template <Ref PythonThread::*kWhich>
void set_everywhere(Value function) {
  for (size_t i = 0; i < threads.all.size(); ++i) {
    install(*threads.all[i], kWhich, function);
  }
}

template <Ref PythonThread::*kWhich>
Value get_function(Thread& thread) {
  const Value function = python_thread(thread).*kWhich;
  return function ? function : None;
}

}  // namespace

Status tell_trace_functions(PythonThread& thread, KrTraceEvent event, Items values) {
  if (!name_of(event)) {
    return Ok;
  }
  KR_TRY(thread.tracer ? tell_tracer(thread, event, values) : Ok);
  return thread.profiler ? tell_profiler(thread, event, values) : Ok;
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

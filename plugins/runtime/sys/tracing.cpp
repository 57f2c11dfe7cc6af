// `sys.settrace` and `sys.setprofile`: passing a backend's events on to Python functions.
#include "sys/sys.h"
#include "threads/threads.h"

namespace krait {
namespace {

Value name_of(KrTraceEvent event) {
  const Value names[] = {"call"_name,   "exception"_name, "line"_name,
                         "opcode"_name, "return"_name,    "return"_name,
                         "c_call"_name, "c_return"_name,  "c_exception"_name};
  return names[event];
}

void install(PythonThread& thread, Ref PythonThread::*which, Value function) {
  const Ref previous = std::exchange(thread.*which, function.is_none() ? Value() : function);
  const bool was_traced = std::exchange(thread.is_traced, thread.tracer || thread.profiler);
  if (was_traced || !thread.is_traced) {
    return;
  }
  std::vector<const KrBackend*> told;
  for (const KrFrame* frame = thread.frame; frame != nullptr; frame = frame->caller) {
    const KrBackend* backend = frame->backend;
    if (backend != nullptr && backend->notice_tracing != nullptr &&
        std::ranges::find(told, backend) == told.end()) {
      told.emplace_back(backend)->notice_tracing(&thread);
    }
  }
}

Ref notify(PythonThread& thread, Ref function, FrameObject& frame, KrTraceEvent event,
           Value value) {
  thread.is_in_tracer = true;
  const std::optional<KrTraceEvent> outer = std::exchange(frame.event, event);
  Ref result = call(thread, function, {Value(frame), name_of(event), value});
  frame.event = outer;
  thread.is_in_tracer = false;
  return result;
}

bool wants(const FrameObject& frame, KrTraceEvent event) {
  if (event == KR_TRACE_LINE) {
    return frame.traces_lines;
  }
  return event == KR_TRACE_INSTRUCTION ? frame.traces_instructions : event < KR_TRACE_NATIVE_CALL;
}

// The thread's function hears of each call, and answers with the function for that frame.
Status tell_tracer(PythonThread& thread, KrTraceEvent event, Value value) {
  const Ref object = event == KR_TRACE_CALL ? KR_TRY(frame_object_of(thread, *thread.frame))
                                            : Ref(thread.frame->object);
  if (!object || !wants(object.as<FrameObject>(), event)) {
    return Ok;
  }
  FrameObject& frame = object.as<FrameObject>();
  const Value function = event == KR_TRACE_CALL ? thread.tracer : frame.tracer;
  if (!function) {
    return Ok;
  }
  Ref argument = value;
  if (event == KR_TRACE_EXCEPTION) {
    const Value traceback = value.as<ExceptionObject>().traceback;
    argument = KR_TRY(make_tuple(thread, {type_of(value), value, traceback ? traceback : None}));
  }
  Ref next = notify(thread, function, frame, event, argument);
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

Status tell_profiler(PythonThread& thread, KrTraceEvent event, Value value) {
  const bool is_wanted = event >= KR_TRACE_NATIVE_CALL
                             ? value.is<NativeFunction>()
                             : event == KR_TRACE_CALL || event >= KR_TRACE_RETURN;
  if (!is_wanted) {
    return Ok;
  }
  const Ref frame = KR_TRY(frame_object_of(thread, *thread.frame));
  if (!notify(thread, thread.profiler, frame.as<FrameObject>(), event, value)) {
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
void set_function(Thread& thread, Value function) {
  install(python_thread(thread), kWhich, function);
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

Status trace(Thread& given, KrTraceEvent event, Value value) {
  PythonThread& thread = python_thread(given);
  if (thread.is_in_tracer) {
    return Ok;
  }
  KR_TRY(thread.tracer ? tell_tracer(thread, event, value) : Ok);
  return thread.profiler ? tell_profiler(thread, event, value) : Ok;
}

void define_tracing(const Builder& sys) {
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

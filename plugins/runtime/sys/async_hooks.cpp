// The settings of `sys` that event loops use to watch over coroutines and asynchronous generators.
#include "sys/sys.h"

namespace krait {
namespace {

Ref get_hooks(Thread& thread) {
  static Value type;
  if (!type) {
    type = KR_TRY(make_struct_sequence_type(thread, "asyncgen_hooks",
                                            "What set_asyncgen_hooks was given.",
                                            {"firstiter"_name, "finalizer"_name}, 2));
  }
  const ThreadState& state = state_of(thread);
  return make_struct_sequence(thread, type, {state.first_iteration_hook, state.finalizer_hook});
}

Status check_hook(Thread& thread, const char* name, Value hook) {
  if (!hook.is_absent_or_none() && !is_callable(hook)) {
    return raise(thread, TypeError, "callable {} expected, got {!t}", name, hook);
  }
  return Ok;
}

Status set_hooks(Thread& thread, Value first_iteration, Value finalizer) {
  KR_TRY(check_hook(thread, "finalizer", finalizer));
  KR_TRY(check_hook(thread, "firstiter", first_iteration));
  KR_TRY(finalizer.is_absent() ? Ok : audit(thread, {"sys.set_asyncgen_hook_finalizer"_name}));
  KR_TRY(first_iteration.is_absent() ? Ok
                                     : audit(thread, {"sys.set_asyncgen_hook_firstiter"_name}));
  ThreadState& state = state_of(thread);
  state.first_iteration_hook = first_iteration.or_else(state.first_iteration_hook);
  state.finalizer_hook = finalizer.or_else(state.finalizer_hook);
  return Ok;
}

Status set_origin_depth(Thread& thread, int64_t depth) {
  if (depth < 0) {
    return raise(thread, ValueError, "depth must be >= 0");
  }
  state_of(thread).origin_depth = depth;
  return Ok;
}

}  // namespace

void define_async_hooks(const Builder& sys) {
  sys.function("get_asyncgen_hooks()", "Return this thread's hooks for asynchronous generators.",
               named<get_hooks>);
  sys.function("set_asyncgen_hooks(firstiter=<unrepresentable>, finalizer=<unrepresentable>)",
               "Set what is called when an asynchronous generator starts, and when it is dropped.",
               named<set_hooks>);
  sys.function("get_coroutine_origin_tracking_depth()", "Return how many frames cr_origin records.",
               [](Thread& thread) { return state_of(thread).origin_depth; });
  sys.function("set_coroutine_origin_tracking_depth(depth)",
               "Set how many frames a new coroutine records in cr_origin.",
               named<set_origin_depth>);
}

}  // namespace krait

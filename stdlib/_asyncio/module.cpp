// The module `_asyncio`: which loop each thread runs, and which tasks each loop has.
#include "future.h"

namespace krait::asyncio {
namespace {

thread_local KrValue running_loop{};  // owned; null if there is none
Value current_tasks;                  // a dict, by `key_for` the loop
Value known_tasks;                    // a WeakSet of those that are not native

// Its address, since a loop's class may have any hash.
Value key_for(Value loop) {
  return Value::from_small_int(static_cast<int64_t>(loop.bits >> 2));
}

Ref require_running_loop(Thread& thread) {
  return Value(running_loop) ? Ref(running_loop)
                             : raise(thread, RuntimeError, "no running event loop");
}

Ref given_or_running(Thread& thread, Value loop) {
  return loop.is_absent_or_none() ? require_running_loop(thread) : Ref(loop);
}

Ref current_task(Thread& thread, Value loop) {
  return KR_TRY(dict_get(thread, current_tasks, key_for(KR_TRY(given_or_running(thread, loop)))))
      .or_else(None);
}

// Of every loop, and finished ones too.
Ref list_tasks(Thread& thread) {
  const Ref listed = KR_TRY(list_native_tasks(thread));
  KR_TRY(list_extend(thread, listed, known_tasks));
  return to_tuple(thread, listed);
}

Ref all_tasks(Thread& thread, Value given) {
  const Ref loop = KR_TRY(given_or_running(thread, given));
  Ref found = KR_TRY(make_set(thread));
  const Ref all = KR_TRY(list_tasks(thread));
  for (const Value task : tuple_items(all)) {
    if (KR_TRY(loop_of(thread, task)) == loop &&
        !KR_TRY(is_true(thread, KR_TRY(call_method(thread, "done"_name, {task}))))) {
      KR_TRY(set_add(thread, found, task));
    }
  }
  return found;
}

Ref register_task(Thread& thread, Value task) {
  return call_method(thread, "add"_name, {known_tasks, task});
}

Ref unregister_task(Thread& thread, Value task) {
  return call_method(thread, "discard"_name, {known_tasks, task});
}

Status make_registries(Thread& thread) {
  current_tasks = KR_TRY(make_dict(thread)).leak();
  // The tasks that were running go on in the parent.
  const Ref forget = KR_TRY(get_attribute(thread, current_tasks, "clear"_name));
  const Ref system = KR_TRY(import_module(thread, "posix"));
  const Ref keywords = KR_TRY(make_tuple(thread, {"after_in_child"_name}));
  const Value arguments[] = {system, forget};
  KR_TRY(call_method(thread, "register_at_fork"_name, Arguments(arguments, 1, keywords)));
  known_tasks = KR_TRY(call_library(thread, "_weakrefset", "WeakSet"_name, {})).leak();
  return Ok;
}

}  // namespace

Ref library(Thread& thread, std::string_view module, Value name) {
  return get_attribute(thread, KR_TRY(import_module(thread, module)), name);
}

Ref call_library(Thread& thread, std::string_view module, Value name, Items arguments) {
  return call(thread, KR_TRY(library(thread, module, name)), arguments);
}

Ref call_with_keyword(Thread& thread, Value name, Items arguments, Value keyword) {
  const Ref keywords = KR_TRY(make_tuple(thread, {keyword}));
  return call_method(thread, name, {arguments.data(), arguments.size() - 1, keywords});
}

Error raise_invalid_state(Thread& thread, Ref message) {
  KR_TRY(Value(message));
  return raise(thread, KR_TRY(library(thread, "asyncio.exceptions", "InvalidStateError"_name)),
               "{}", message);
}

Ref event_loop(Thread& thread) {
  if (Value(running_loop)) {
    return running_loop;
  }
  const Ref policy =
      KR_TRY(call_library(thread, "asyncio.events", "_get_event_loop_policy"_name, {}));
  return call_method(thread, "get_event_loop"_name, {policy});
}

Ref loop_of(Thread& thread, Value future) {
  if (is_plain_future(future)) {
    return or_none(future.as<Future>().loop);
  }
  const Ref method = KR_TRY(find_attribute(thread, future, "get_loop"_name));
  return method.is_absent() ? get_attribute(thread, future, "_loop"_name)
                            : call(thread, method, {});
}

Status enter_task(Thread& thread, Value loop, Value task) {
  if (const Ref other = KR_TRY(current_task(thread, loop)); !other.is_none()) {
    return raise(thread, RuntimeError,
                 "Cannot enter into task {!r} while another task {!r} is being executed.", task,
                 other);
  }
  return dict_set(thread, current_tasks, key_for(loop), task);
}

Status leave_task(Thread& thread, Value loop, Value task) {
  if (const Ref other = KR_TRY(current_task(thread, loop)); other != task) {
    return raise(thread, RuntimeError,
                 "Invalid attempt to leave task {!r} while task {!r} is entered.", task, other);
  }
  KR_TRY(dict_pop(thread, current_tasks, key_for(loop)));
  return Ok;
}

Ref swap_current_task(Thread& thread, Value loop, Value task) {
  const Ref previous = KR_TRY(dict_pop(thread, current_tasks, key_for(loop)));
  KR_TRY(task.is_none() ? Ok : dict_set(thread, current_tasks, key_for(loop), task));
  return previous.or_else(None);
}

}  // namespace krait::asyncio

KRAIT_MODULE(_asyncio, module) {
  using namespace krait;
  using namespace krait::asyncio;
  (void)make_registries(module.thread());
  define_future(module);
  define_task(module);
  module.function("get_running_loop()", "Return this thread's running loop, or raise.",
                  named<require_running_loop>);
  module.function("_get_running_loop()", "Return that loop, or None.",
                  [] { return or_none(running_loop); });
  module.function("_set_running_loop(loop, /)", "Set that loop.",
                  [](Value loop) { replace(running_loop, loop.is_none() ? Value() : loop); });
  module.function("get_event_loop()", "Return the running loop, or else the policy's.",
                  named<event_loop>);
  module.function("current_task(loop=None)", "Return the task that is running, or None.",
                  named<current_task>);
  module.function("all_tasks(loop=None)", "Return the set of a loop's unfinished tasks.",
                  named<all_tasks>);
  module.function("_list_tasks()", nullptr, named<list_tasks>);
  for (const char* signature : {"_register_task(task)", "_register_eager_task(task)"}) {
    module.function(signature, nullptr, named<register_task>);
  }
  for (const char* signature : {"_unregister_task(task)", "_unregister_eager_task(task)"}) {
    module.function(signature, nullptr, named<unregister_task>);
  }
  module.function("_enter_task(loop, task)", nullptr, named<enter_task>);
  module.function("_leave_task(loop, task)", nullptr, named<leave_task>);
  module.function("_swap_current_task(loop, task)", nullptr, named<swap_current_task>);
  module.function("future_add_to_awaited_by(fut, waiter, /)", "Note that waiter awaits fut.",
                  [](Thread& thread, Value future, Value waiter) {
                    return note_waiter(thread, future, waiter, true);
                  });
  module.function("future_discard_from_awaited_by(fut, waiter, /)", "Note that it no longer does.",
                  [](Thread& thread, Value future, Value waiter) {
                    return note_waiter(thread, future, waiter, false);
                  });
}

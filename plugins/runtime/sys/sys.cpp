// The functions of `sys`, and the attributes that come from the command line.
#include "sys/sys.h"

#include "import/import.h"
#include "sys/remote.h"
#include "tracing/tracing.h"

namespace krait {
namespace {

Ref list_of_strings(Thread& thread, const auto& strings) {
  Ref list = KR_TRY(make_list(thread, {}));
  for (const std::string_view each : strings) {
    KR_TRY(list_append(thread, list, KR_TRY(str_from_system(thread, each))));
  }
  return list;
}

Ref dict_of_options(Thread& thread, KrStringList options) {
  Ref dict = KR_TRY(make_dict(thread));
  for (const std::string_view option : strings_of(options)) {
    if (option == "drop_in") {
      continue;  // the user did not give it
    }
    const size_t sign = option.find('=');
    const Ref name = KR_TRY(str_from_system(thread, option.substr(0, sign)));
    const Ref value = sign == std::string_view::npos
                          ? Ref(True)
                          : KR_TRY(str_from_system(thread, option.substr(sign + 1)));
    KR_TRY(dict_set(thread, dict, name, value));
  }
  return dict;
}

Value handled_exception(Thread& thread) {
  for (const KrHandledException* level = thread.handled; level != nullptr; level = level->outer) {
    if (Value(level->exception).is<ExceptionObject>()) {
      return level->exception;
    }
  }
  return None;
}

Ref exception_info(Thread& thread) {
  const Value exception = handled_exception(thread);
  if (exception.is_none()) {
    return make_tuple(thread, {None, None, None});
  }
  const Value traceback = exception.as<ExceptionObject>().traceback;
  return make_tuple(thread, {type_of(exception), exception, traceback ? traceback : None});
}

Status exit_program(Thread& thread, Value status) {
  const Items arguments =
      status.is_tuple() ? tuple_items(status) : Items(&status, status.is_absent_or_none() ? 0 : 1);
  raise_exception(thread, KR_TRY(call(thread, builtin_exception(SystemExit), arguments)));
  return Error{};
}

Status set_recursion_limit(Thread& thread, int64_t limit) {
  if (limit < 1) {
    return raise(thread, ValueError, "recursion limit must be greater or equal than 1");
  }
  if (limit > INT32_MAX) {
    return raise(thread, OverflowError, "Python int too large to convert to C int");
  }
  const int32_t depth = threads.recursion_limit - state_of(thread).calls_left;
  if (depth >= limit) {
    return raise(thread, RecursionError,
                 "cannot set the recursion limit to {} at the recursion depth {}: the limit is too "
                 "low",
                 limit, depth);
  }
  for (PythonThread* each : threads.all) {
    each->calls_left += static_cast<int32_t>(limit) - threads.recursion_limit;
  }
  threads.recursion_limit = static_cast<int32_t>(limit);
  return Ok;
}

KrFrame* frame_at(Thread& thread, int64_t depth) {
  KrFrame* frame = thread.frame;
  for (; depth > 0 && frame != nullptr; --depth) {
    frame = frame->caller;
  }
  return frame;
}

Ref get_frame(Thread& thread, std::optional<int64_t> depth) {
  KrFrame* frame = frame_at(thread, depth.value_or(0));
  if (frame == nullptr) {
    return raise(thread, ValueError, "call stack is not deep enough");
  }
  Ref object = KR_TRY(frame_object_of(thread, *frame));
  KR_TRY(audit(thread, {"sys._getframe"_name, object}));
  return object;
}

Ref intern_exact(Thread& thread, Value str) {
  if (!str.is_str()) {
    return raise(thread, TypeError, "intern() argument must be str, not {!t}", str);
  }
  return str.is_exact<Str>() ? intern_str(thread, str)
                             : raise(thread, TypeError, "can't intern subclass {!t}", str);
}

Status set_most_int_digits(Thread& thread, int64_t digits) {
  constexpr int64_t kFewest = 640;
  if (digits != 0 && digits < kFewest) {
    return raise(thread, ValueError, "maxdigits must be 0 or larger than {}", kFewest);
  }
  world().most_int_digits = digits;
  return Ok;
}

Ref module_name_at(Thread& thread, std::optional<int64_t> depth) {
  KR_TRY(
      audit(thread, {"sys._getframemodulename"_name, KR_TRY(make_int(thread, depth.value_or(0)))}));
  const KrFrame* frame = frame_at(thread, depth.value_or(0));
  const Value name = frame != nullptr ? Value(frame->function).as<Function>().module_name : None;
  return name ? name : None;
}

Ref current_frames(Thread& thread) {
  KR_TRY(audit(thread, {"sys._current_frames"_name}));
  Ref frames = KR_TRY(make_dict(thread));
  for (const PythonThread* each : threads.all) {
    if (each->frame != nullptr) {
      KR_TRY(dict_set(thread, frames, KR_TRY(make_unsigned(thread, each->identity)),
                      KR_TRY(frame_object_of(thread, *each->frame))));
    }
  }
  return frames;
}

Ref current_exceptions(Thread& thread) {
  KR_TRY(audit(thread, {"sys._current_exceptions"_name}));
  Ref exceptions = KR_TRY(make_dict(thread));
  for (PythonThread* each : threads.all) {
    KR_TRY(dict_set(thread, exceptions, KR_TRY(make_unsigned(thread, each->identity)),
                    handled_exception(*each)));
  }
  return exceptions;
}

Ref size_of(Thread& thread, Value object, Value fallback) {
  const Ref method = KR_TRY(find_special_method(thread, object, "__sizeof__"_name));
  Ref size = method.is_absent()
                 ? raise(thread, TypeError, "Type {!t} doesn't define __sizeof__", object)
                 : call(thread, method, {});
  if (size && !size.is_int()) {
    size = raise(thread, TypeError, "an integer is required");
  }
  if (!size) {
    return !fallback.is_absent() && catch_exception(thread, TypeError) ? Ref(fallback) : Error{};
  }
  const int64_t bytes = KR_TRY(to_int64(thread, size));
  if (bytes < 0) {
    return raise(thread, ValueError, "__sizeof__() should return >= 0");
  }
  const bool has_link = object.is_heap() && (object.object()->flags & kHasLink) != 0;
  return make_unsigned(thread, bytes + (has_link ? sizeof(GcLink) : 0));
}

Status set_switch_interval(Thread& thread, double seconds) {
  if (!(seconds > 0)) {
    return raise(thread, ValueError, "switch interval must be strictly positive");
  }
  threads.switch_interval = std::min(seconds, 1e6);
  return Ok;
}

Ref library_names(Thread& thread) {
  const Ref text = KR_TRY(make_str(thread, kLibraryNames));
  return call(thread, builtin_type(KR_KIND_FROZENSET),
              {KR_TRY(call_method(thread, "split"_name, {text}))});
}

// Whether the call in progress was given the value straight from a local variable.
bool comes_from_variable(const KrFrame* frame, Value value) {
  if (frame == nullptr || frame->position == 0) {
    return false;
  }
  const uint8_t* const previous = frame->code->bytecode + size_t{2} * (frame->position - 1);
  return previous[0] == KR_LOAD_FAST && value == frame->slots[previous[1]];
}

// Whether the value is the `self` of a `__setitem__` that has taken over its caller's reference.
bool was_handed_over(const KrFrame& frame, Value value) {
  if ((frame.flags & kCalledInline) == 0 || value != frame.slots[0]) {
    return false;
  }
  return frame.caller->code->bytecode[size_t{2} * frame.caller->position] == KR_STORE_SUBSCR;
}

// pandas tells a temporary by the exact count. CPython only borrows an argument from a variable,
// and keeps a container on the stack while an item is stored.
size_t count_references(Thread& thread, Value value) {
  if (!value.is_heap()) {
    return UINT32_MAX;
  }
  KrObject& object = *value.object();
  const bool is_paired = (object.flags & kPaired) != 0;
  const size_t count =
      object.reference_count + (is_paired ? world().foreign->further_references(object) : 0);
  const bool has_one_more =
      comes_from_variable(thread.frame, value) && !was_handed_over(*thread.frame, value);
  return has_one_more ? count - 1 : count;
}

// `dataclasses` calls this on a class that it has replaced, whose descriptors refer back to it.
Status clear_type_descriptors(Thread& thread, Type& type) {
  if (!type.has(kHeapType)) {
    return raise(thread, TypeError, "argument is immutable");
  }
  KR_TRY(store_in_type(thread, type, "__dict__"_name, Absent));
  KR_TRY(store_in_type(thread, type, "__weakref__"_name, Absent));
  return Ok;
}

void define_import_state(const Builder& sys) {
  Thread& thread = sys.thread();
  const Options& options = runtime.options;
  define_loader_flags(sys);
  for (const char* name : {"path", "meta_path", "path_hooks"}) {
    sys.attribute(name, make_list(thread, {}));
  }
  for (const char* name : {"prefix", "exec_prefix", "base_prefix", "base_exec_prefix"}) {
    sys.attribute(name, str_from_system(thread, runtime.launch->prefix));
  }
  sys.attribute("_stdlib_dir", str_from_system(thread, runtime.library));
  sys.attribute("path_importer_cache", make_dict(thread));
  sys.attribute("dont_write_bytecode", options.writes_no_bytecode);
  sys.attribute("pycache_prefix", options.cache_prefix.empty()
                                      ? Ref(None)
                                      : str_from_system(thread, options.cache_prefix));
  std::vector<std::string> built_in = native_module_names();
  std::erase_if(built_in, is_substitute);
  const Ref names = list_of_strings(thread, built_in);
  sys.attribute("builtin_module_names", names ? to_tuple(thread, names) : names);
  sys.attribute("stdlib_module_names", library_names(thread));
}

void define_functions(const Builder& sys) {
  sys.function("exception()", "Return the exception being handled, or None.",
               named<handled_exception>);
  sys.function("exc_info()", "Return the class, value and traceback of the handled exception.",
               named<exception_info>);
  sys.function("exit(status=None, /)", "End the program by raising SystemExit.",
               named<exit_program>);
  sys.function("getrecursionlimit()", "Return how deep Python calls may nest.",
               [] { return threads.recursion_limit; });
  sys.function("setrecursionlimit(limit, /)", "Set how deep Python calls may nest.",
               named<set_recursion_limit>);
  sys.function("get_int_max_str_digits()", "Return the most digits that int and str convert.",
               [] { return world().most_int_digits; });
  sys.function("set_int_max_str_digits(maxdigits)",
               "Set the most digits that int and str convert. Zero lifts the limit.",
               named<set_most_int_digits>);
  sys.function("_getframe(depth=0, /)", "Return the frame that is depth calls below the caller.",
               named<get_frame>);
  sys.function("_getframemodulename(depth=0)", "Return the name of that frame's module, or None.",
               named<module_name_at>);
  sys.function("_current_frames()", "Return each thread's innermost frame, by its identity.",
               named<current_frames>);
  sys.function("_current_exceptions()", "Return the exception that each thread is handling.",
               named<current_exceptions>);
  sys.function("getsizeof(object, default=<unrepresentable>)",
               "Return how many bytes an object takes, without what it refers to.", named<size_of>);
  sys.function("getallocatedblocks()", "Return how many blocks of memory objects hold.",
               [] { return count_blocks(); });
  sys.function("getswitchinterval()", "Return how long a thread waits before it asks for the GIL.",
               [] { return threads.switch_interval; });
  sys.function("setswitchinterval(interval, /)", "Set that time, in seconds.",
               named<set_switch_interval>);
  sys.function("is_finalizing()", "Return whether the runtime is shutting down.",
               named<is_finalizing>);
  sys.function("_get_cpu_count_config()", "Return the count that -X cpu_count gave, or -1.",
               [] { return runtime.options.processor_count; });
  sys.function("_clear_type_descriptors(type, /)",
               "Remove a class's __dict__ and __weakref__ descriptors.",
               named<clear_type_descriptors>);
  sys.function("activate_stack_trampoline(backend, /)", "Raise: Krait has no trampolines for perf.",
               [](Thread& thread) -> Status {
                 return raise(thread, ValueError, "perf trampoline not available");
               });
  sys.function("deactivate_stack_trampoline()", "Do nothing, since none is active.", [] {});
  sys.function("is_stack_trampoline_active()", "Return False.", [] { return false; });
  sys.function("getunicodeinternedsize()", "Return how many strs are interned.",
               [](Thread& thread) -> Ref {
                 const Ref collector = KR_TRY(import_module(thread, "gc"));
                 return call_method(thread, "_count_interned"_name, {collector});
               });
  sys.function("_is_gil_enabled()", "Return True.", [] { return true; });
  sys.function("getfilesystemencodeerrors()", "Return the error handler for file names.",
               [] { return "surrogateescape"; });
  sys.function("intern(string, /)", "Return the one shared str that equals string.",
               named<intern_exact>);
  sys.function("getrefcount(object, /)", "Return how many references there are to an object.",
               named<count_references>);
  sys.function("getdefaultencoding()", "Return the encoding that str.encode defaults to.",
               [] { return "utf-8"; });
  sys.function("getfilesystemencoding()", "Return the encoding of file names.",
               [] { return "utf-8"; });
}

}  // namespace

Status start_sys(Thread& thread) {
  const Ref module = KR_TRY(make_module(thread, "sys"_name));
  runtime.sys_module = Ref(module).leak();
  runtime.sys = Ref(globals_of(module)).leak();
  runtime.modules = KR_TRY(make_dict(thread)).leak();
  KR_TRY(dict_set(thread, runtime.modules, "sys"_name, module));
  KR_TRY(dict_set(thread, runtime.modules, "builtins"_name, world().builtins));

  const Builder sys(thread, module);
  const KrLaunch& launch = *runtime.launch;
  sys.attribute("modules", runtime.modules);
  define_import_state(sys);
  sys.attribute("warnoptions", list_of_strings(thread, runtime.options.warnings));
  sys.attribute("argv", list_of_strings(thread, strings_of(launch.arguments)));
  sys.attribute("orig_argv", list_of_strings(thread, strings_of(launch.original_arguments)));
  sys.attribute("executable", str_from_system(thread, launch.executable));
  // `venv` links to this, so an environment answers as the command that made it does.
  const std::string command = runtime.options.is_drop_in ? "/bin/python3.14" : "/bin/krait";
  sys.attribute("_base_executable", str_from_system(thread, launch.prefix + command));
  sys.attribute("_xoptions", dict_of_options(thread, launch.x_options));
  define_functions(sys);
  define_facts(sys);
  define_remote_functions(sys);
  define_async_hooks(sys);
  define_trace_functions(sys);
  sys.attribute("monitoring", make_monitoring(thread));
  define_streams(sys);
  define_hooks(sys);
  define_auditing(sys);
  return Status(!is_raising(thread));
}

Ref sys_attribute(Thread& thread, std::string_view name) {
  return dict_get(thread, runtime.sys, KR_TRY(intern(thread, name)));
}

}  // namespace krait

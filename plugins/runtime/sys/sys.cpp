// The functions of `sys`, and the attributes that come from the command line.
#include "sys/sys.h"

#include "reports/reports.h"
#include "threads/threads.h"

namespace krait {
namespace {

Ref list_of_strings(Thread& thread, KrStringList strings) {
  Ref list = KR_TRY(make_list(thread, {}));
  for (const char* each : strings_of(strings)) {
    KR_TRY(list_append(thread, list, KR_TRY(str_from_system(thread, each))));
  }
  return list;
}

Ref dict_of_options(Thread& thread, KrStringList options) {
  Ref dict = KR_TRY(make_dict(thread));
  for (const std::string_view option : strings_of(options)) {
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

Status display(Thread& thread, Value value) {
  if (value.is_none()) {
    return Ok;
  }
  const Ref stream = KR_TRY(required_sys_attribute(thread, "stdout"));
  const Ref line = KR_TRY(format(thread, "{!r}\n", value));
  KR_TRY(call_method(thread, "write"_name, {stream, line}));
  return set_attribute(thread, world().builtins, "_"_name, value);
}

Status show_exception(Thread& thread, Value /*type*/, Value exception, Value traceback) {
  if (!exception.is<ExceptionObject>()) {
    return raise(thread, TypeError, "excepthook() needs an exception, not {!t}", exception);
  }
  if (Ref& own = exception.as<ExceptionObject>().traceback; !own && traceback.is<Traceback>()) {
    own = traceback;
  }
  write_report(thread, describe_exception(thread, exception));
  return Ok;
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

Ref get_frame(Thread& thread, std::optional<int64_t> depth) {
  KrFrame* frame = thread.frame;
  for (int64_t left = depth.value_or(0); left > 0 && frame != nullptr; --left) {
    frame = frame->caller;
  }
  return frame != nullptr ? frame_object_of(thread, *frame)
                          : raise(thread, ValueError, "call stack is not deep enough");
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

void define_functions(const Builder& sys) {
  sys.function("exception()", "Return the exception being handled, or None.",
               named<handled_exception>);
  sys.function("exc_info()", "Return the class, value and traceback of the handled exception.",
               named<exception_info>);
  sys.function("exit(status=None, /)", "End the program by raising SystemExit.",
               named<exit_program>);
  sys.function("displayhook(object, /)", "Print an object's repr, and keep it in builtins._.",
               named<display>);
  sys.function("excepthook(exctype, value, traceback, /)",
               "Show an exception and its traceback on sys.stderr.", named<show_exception>);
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
  sys.function("intern(string, /)", "Return the one shared str that equals string.",
               named<intern_exact>);
  sys.function("getrefcount(object, /)", "Return how many references there are to an object.",
               [](Value object) {
                 return object.is_heap() ? object.object()->reference_count : UINT32_MAX;
               });
  sys.function("getdefaultencoding()", "Return the encoding that str.encode defaults to.",
               [] { return "utf-8"; });
  sys.function("getfilesystemencoding()", "Return the encoding of file names.",
               [] { return "utf-8"; });
}

}  // namespace

Status start_sys(Thread& thread) {
  const Ref module = KR_TRY(make_module(thread, "sys"_name));
  runtime.sys = Ref(globals_of(module)).leak();
  runtime.modules = KR_TRY(make_dict(thread)).leak();
  KR_TRY(dict_set(thread, runtime.modules, "sys"_name, module));
  KR_TRY(dict_set(thread, runtime.modules, "builtins"_name, world().builtins));

  const Builder sys(thread, module);
  const KrLaunch& launch = *runtime.launch;
  sys.attribute("modules", runtime.modules);
  sys.attribute("path", make_list(thread, {}));
  sys.attribute("argv", list_of_strings(thread, launch.arguments));
  sys.attribute("orig_argv", list_of_strings(thread, launch.original_arguments));
  sys.attribute("executable", str_from_system(thread, launch.executable));
  sys.attribute("_xoptions", dict_of_options(thread, launch.x_options));
  define_functions(sys);
  define_facts(sys);
  define_tracing(sys);
  define_streams(sys);
  sys.attribute("__displayhook__", find_name(runtime.sys, "displayhook"_name));
  sys.attribute("__excepthook__", find_name(runtime.sys, "excepthook"_name));
  return Status(!is_raising(thread));
}

Ref sys_attribute(Thread& thread, std::string_view name) {
  return dict_get(thread, runtime.sys, KR_TRY(intern(thread, name)));
}

}  // namespace krait

// The functions in `sys` that a program may replace.
#include "lifecycle/lifecycle.h"
#include "reports/reports.h"
#include "sys/sys.h"

namespace krait {
namespace {

Value unraisable_type;

Status display(Thread& thread, Value value) {
  if (value.is_none()) {
    return Ok;
  }
  KR_TRY(set_attribute(thread, world().builtins, "_"_name, None));
  const Ref stream = KR_TRY(required_sys_attribute(thread, "stdout"));
  const Ref text = KR_TRY(repr_of(thread, value));
  if (!call_method(thread, "write"_name, {stream, text})) {
    KR_TRY(Status(catch_exception(thread, UnicodeEncodeError)));
    const Ref encoding = KR_TRY(get_attribute(thread, stream, "encoding"_name));
    const Ref bytes =
        KR_TRY(call_method(thread, "encode"_name, {text, encoding, "backslashreplace"_name}));
    KR_TRY(call_method(thread, "write"_name,
                       {stream, KR_TRY(call_method(thread, "decode"_name, {bytes, encoding}))}));
  }
  KR_TRY(call_method(thread, "write"_name, {stream, "\n"_name}));
  return set_attribute(thread, world().builtins, "_"_name, value);
}

// The library's `traceback` adds suggestions and colour.
bool show_through_library(Thread& thread, Value exception) {
  const Ref module = runtime.importlib ? import_module(thread, "traceback") : Ref();
  const bool has_shown =
      module && call_method(thread, "_print_exception_bltin"_name, {module, exception});
  take_exception(thread);
  return has_shown;
}

void show_exception(Thread& thread, Value /*type*/, Value exception, Value traceback) {
  if (!exception.is<ExceptionObject>()) {
    write_report(thread,
                 std::string("TypeError: print_exception(): Exception expected for value, ") +
                     class_of(exception).display_name + " found\n");
    return;
  }
  if (Ref& own = exception.as<ExceptionObject>().traceback; !own && traceback.is<Traceback>()) {
    own = traceback;
  }
  if (!show_through_library(thread, exception)) {
    write_report(thread, describe_exception(thread, exception));
  }
}

Status show_unraisable(Thread& thread, Value report) {
  if (type_of(report) != unraisable_type) {
    return raise(thread, TypeError, "sys.unraisablehook argument type must be UnraisableHookArgs");
  }
  const Value exception = tuple_items(report)[1];
  const std::string context = text_or(thread, tuple_items(report)[3], "Exception ignored");
  write_report(thread,
               context + ":\n" +
                   (exception.is<ExceptionObject>() ? describe_exception(thread, exception) : ""));
  return Ok;
}

Status pass_to_hook(Thread& thread, Value exception, Value context) {
  const Value traceback = exception.as<ExceptionObject>().traceback;
  const Ref report = KR_TRY(make_struct_sequence(
      thread, unraisable_type,
      {type_of(exception), exception, traceback ? traceback : None, context, None}));
  const Ref hook = KR_TRY(sys_attribute(thread, "unraisablehook"));
  KR_TRY(audit(thread, {"sys.unraisablehook"_name, hook.or_else(None), report}));
  if (hook.is_absent_or_none()) {
    return show_unraisable(thread, report);
  }
  KR_TRY(call(thread, hook, {report}));
  return Ok;
}

Ref enter_debugger(Thread& thread, Arguments arguments) {
  const char* chosen = runtime.options.ignores_environment ? nullptr : getenv("PYTHONBREAKPOINT");
  const std::string name = chosen != nullptr && *chosen != '\0' ? chosen : "pdb.set_trace";
  if (name == "0") {
    return None;
  }
  const size_t dot = name.rfind('.');
  const Ref module =
      dot == 0 ? Ref()
               : import_module(thread, dot == std::string::npos ? "builtins" : name.substr(0, dot));
  const Ref function =
      module ? get_attribute(thread, module, KR_TRY(intern(thread, name.substr(dot + 1)))) : Ref();
  if (function) {
    return call(thread, function, arguments);
  }
  KR_TRY(Status(dot == 0 || catch_exception(thread, ImportError) ||
                catch_exception(thread, AttributeError)));
  const Ref message =
      KR_TRY(format(thread, "Ignoring unimportable $PYTHONBREAKPOINT: \"{}\"", name));
  KR_TRY(warn(thread, builtin_exception(RuntimeWarning), message));
  return None;
}

}  // namespace

void report_unraisable(Thread& thread, Value context) {
  const Ref exception = take_exception(thread);
  if (is_finalizing() && !note_failure_at_exit(thread, exception)) {
    return;
  }
  if (thread.frame != nullptr && !exception.as<ExceptionObject>().traceback) {
    restore_exception(thread, exception);
    add_traceback(thread, thread.frame);
    take_exception(thread);
  }
  if (!pass_to_hook(thread, exception, context).ok()) {
    write_report(thread, "Exception ignored in sys.unraisablehook:\n" +
                             describe_exception(thread, take_exception(thread)));
  }
}

void define_hooks(const Builder& sys) {
  Thread& thread = sys.thread();
  unraisable_type = make_struct_sequence_type(
      thread, "builtins.UnraisableHookArgs", "What sys.unraisablehook is told.",
      {"exc_type"_name, "exc_value"_name, "exc_traceback"_name, "err_msg"_name, "object"_name}, 5);
  sys.function("displayhook(object, /)", "Print an object's repr, and keep it in builtins._.",
               named<display>);
  sys.function("excepthook(exctype, value, traceback, /)",
               "Show an exception and its traceback on sys.stderr.", named<show_exception>);
  sys.function("unraisablehook(unraisable, /)", "Show an exception that nobody could catch.",
               named<show_unraisable>);
  sys.function("breakpointhook(*args, **kwargs)",
               "Call the function that PYTHONBREAKPOINT names, or pdb.set_trace.",
               named<enter_debugger>);
  sys.attribute("__displayhook__", find_name(runtime.sys, "displayhook"_name));
  sys.attribute("__excepthook__", find_name(runtime.sys, "excepthook"_name));
  sys.attribute("__unraisablehook__", find_name(runtime.sys, "unraisablehook"_name));
  sys.attribute("__breakpointhook__", find_name(runtime.sys, "breakpointhook"_name));

  Builder(thread, world().builtins)
      .function("breakpoint(*args, **kws)", "Enter the debugger, through sys.breakpointhook.",
                [](Thread& thread, Arguments arguments) -> Ref {
                  const Ref hook = KR_TRY(required_sys_attribute(thread, "breakpointhook"));
                  KR_TRY(audit(thread, {"builtins.breakpoint"_name, hook}));
                  return call(thread, hook, arguments);
                });
}

}  // namespace krait

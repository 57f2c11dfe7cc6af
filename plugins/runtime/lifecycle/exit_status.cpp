// What an uncaught exception prints, and the exit status that it leads to.
#include "lifecycle/lifecycle.h"
#include "reports/reports.h"

namespace krait {
namespace {

int status_of_exit(Thread& thread, Value exit) {
  const Ref code = get_attribute(thread, exit, "code"_name);
  if (code.is_none()) {
    return EXIT_SUCCESS;
  }
  if (code.is_int()) {
    Result<int64_t> number = to_int64(thread, code);
    take_exception(thread);
    return number.ok() ? static_cast<int>(number.value()) : -1;
  }
  write_report(thread, text_or(thread, code, "") + "\n");
  return EXIT_FAILURE;
}

// An audit hook refuses with a RuntimeError. Any other is a fault of its own.
bool may_show(Thread& thread, Value exception, Value traceback) {
  const Value hook = find_name(runtime.sys, "excepthook"_name);
  const Ref kept = hook ? hook : None;
  if (audit(thread, {"sys.excepthook"_name, kept, type_of(exception), exception, traceback}).ok()) {
    return true;
  }
  if (catch_exception(thread, RuntimeError)) {
    return false;
  }
  report_unraisable(thread, "Exception ignored in audit hook"_name);
  return true;
}

}  // namespace

int status_of_failure(Thread& thread, bool may_exit) {
  if (may_exit && is_raising(thread, SystemExit)) {
    return status_of_exit(thread, take_exception(thread));
  }
  const Ref exception = take_exception(thread);
  const Ref type = type_of(exception);
  const Ref traceback = exception.as<ExceptionObject>().traceback;
  // For `pdb.pm()`.
  for (const auto& [name, value] : {std::pair<Value, Value>{"last_exc"_name, exception},
                                    {"last_value"_name, exception},
                                    {"last_type"_name, type},
                                    {"last_traceback"_name, traceback ? Value(traceback) : None}}) {
    (void)dict_set(thread, runtime.sys, name, value);
  }
  if (!may_show(thread, exception, traceback ? Value(traceback) : None)) {
    return EXIT_FAILURE;
  }
  write_report(thread, "");  // so that what the program has printed comes first
  const Ref hook = required_sys_attribute(thread, "excepthook");
  if (hook && call(thread, hook, {type, exception, traceback ? Value(traceback) : None})) {
    return EXIT_FAILURE;
  }
  if (is_raising(thread, SystemExit)) {
    return status_of_exit(thread, take_exception(thread));
  }
  const std::string second = describe_exception(thread, take_exception(thread));
  write_report(thread, "Error in sys.excepthook:\n" + second + "\nOriginal exception was:\n" +
                           describe_exception(thread, exception));
  return EXIT_FAILURE;
}

}  // namespace krait

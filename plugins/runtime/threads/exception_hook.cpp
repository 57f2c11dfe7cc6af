// What `threading` does, by default, with an exception that ends a thread.
#include "reports/reports.h"
#include "threads/threads.h"

namespace krait {
namespace {

Value arguments_type;

// If `sys.stderr` has gone, as at exit, a thread falls back on the one that it started with.
Ref find_stream(Thread& thread, Value python_thread) {
  Ref stream = KR_TRY(sys_attribute(thread, "stderr"));
  if (!stream.is_absent_or_none()) {
    return stream;
  }
  return python_thread.is_none() ? Ref(None) : get_attribute(thread, python_thread, "_stderr"_name);
}

// The library's `traceback` adds suggestions and colour.
Ref describe(Thread& thread, Value exception, Value traceback, Value stream) {
  const auto through_library = [&]() -> Ref {
    const Ref colors = KR_TRY(import_module(thread, "_colorize"));
    const Value asking[] = {colors, stream};
    const Ref has_colors = KR_TRY(call_method(
        thread, "can_colorize"_name, {asking, 1, KR_TRY(make_tuple(thread, {"file"_name}))}));
    const Ref module = KR_TRY(import_module(thread, "traceback"));
    const Value formatting[] = {module, type_of(exception), exception, traceback, has_colors};
    const Ref lines =
        KR_TRY(call_method(thread, "format_exception"_name,
                           {formatting, 4, KR_TRY(make_tuple(thread, {"colorize"_name}))}));
    return call_method(thread, "join"_name, {""_name, lines});
  };
  if (Ref text = through_library()) {
    return text;
  }
  take_exception(thread);
  return make_str(thread,
                  exception.is<ExceptionObject>() ? describe_exception(thread, exception) : "");
}

Status report(Thread& thread, Value arguments) {
  if (type_of(arguments) != arguments_type) {
    return raise(thread, TypeError, "_thread.excepthook argument type must be ExceptHookArgs");
  }
  const Items fields = tuple_items(arguments);
  if (fields[0].is_type() && is_subtype(fields[0], builtin_exception(SystemExit))) {
    return Ok;
  }
  const Ref stream = KR_TRY(find_stream(thread, fields[3]));
  if (stream.is_none()) {
    return Ok;
  }
  const Ref identity = KR_TRY(make_unsigned(thread, python_thread(thread).identity));
  const Ref name = KR_TRY(find_attribute(thread, fields[3], "name"_name)).or_else(identity);
  const Ref text = KR_TRY(format(thread, "Exception in thread {}:\n{}", name,
                                 KR_TRY(describe(thread, fields[1], fields[2], stream))));
  KR_TRY(call_method(thread, "write"_name, {stream, text}));
  KR_TRY(call_method(thread, "flush"_name, {stream}));
  return Ok;
}

}  // namespace

void define_thread_exception_hook(const ModuleBuilder& module) {
  arguments_type = make_struct_sequence_type(
      module.thread(), "_thread._ExceptHookArgs", "What threading.excepthook is told.",
      {"exc_type"_name, "exc_value"_name, "exc_traceback"_name, "thread"_name}, 4);
  module.attribute("_ExceptHookArgs", arguments_type);
  module.function("_excepthook(args, /)", "Show an exception that has ended a thread.",
                  named<report>);
}

}  // namespace krait

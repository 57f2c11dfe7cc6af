// print and input, which go through the streams in `sys`.
#include <unistd.h>

#include "containers/common.h"

namespace krait {
namespace {

Ref standard_stream(Thread& thread, std::string_view name) {
  Ref stream = sys_attribute(thread, name);
  return stream.is_absent() ? raise(thread, RuntimeError, "lost sys.{}", name) : std::move(stream);
}

Status write(Thread& thread, Value file, Value value) {
  const Ref text = value.is_exact<Str>() ? Ref(value) : KR_TRY(str_of(thread, value));
  KR_TRY(call_method(thread, "write"_name, {file, text}));
  return Ok;
}

Value choose_text(Thread& thread, Value given, const char* keyword, Value fallback) {
  if (given.is_absent_or_none()) {
    return fallback;
  }
  if (!given.is_str()) {
    raise(thread, TypeError, "{} must be None or a string, not {!t}", keyword, given);
    return {};
  }
  return given;
}

Status print(Thread& thread, Value separator, Value end, Value destination,
             std::optional<bool> flush, Arguments values) {
  const Ref file = destination.is_absent_or_none() ? KR_TRY(standard_stream(thread, "stdout"))
                                                   : Ref(destination);
  if (file.is_none()) {
    return Ok;
  }
  separator = KR_TRY(choose_text(thread, separator, "sep", " "_name));
  end = KR_TRY(choose_text(thread, end, "end", "\n"_name));
  for (size_t i = 0; i < values.size(); ++i) {
    KR_TRY(i == 0 ? Ok : write(thread, file, separator));
    KR_TRY(write(thread, file, values[i]));
  }
  KR_TRY(write(thread, file, end));
  if (flush.value_or(false)) {
    KR_TRY(call_method(thread, "flush"_name, {file}));
  }
  return Ok;
}

Ref required_stream(Thread& thread, std::string_view name) {
  Ref stream = standard_stream(thread, name);
  return stream.is_none() ? raise(thread, RuntimeError, "lost sys.{}", name) : std::move(stream);
}

// A stream that cannot be flushed does not stop the line from being read.
void try_to_flush(Thread& thread, Value stream) {
  if (!call_method(thread, "flush"_name, {stream})) {
    take_exception(thread);
  }
}

bool is_terminal(Thread& thread, Value stream, int descriptor) {
  const Ref number = call_method(thread, "fileno"_name, {stream});
  take_exception(thread);
  return number == Value::from_small_int(descriptor) && isatty(descriptor) != 0;
}

// `method` is "encode" or "decode".
Ref convert_as(Thread& thread, Value stream, Value method, Value text) {
  const Ref encoding = KR_TRY(get_attribute(thread, stream, "encoding"_name));
  const Ref errors = KR_TRY(get_attribute(thread, stream, "errors"_name));
  return call_method(thread, method, {text, encoding, errors});
}

// `editor(prompt)` works in bytes, and gives None at the end of the input.
Ref edit_line(Thread& thread, Value editor, Value prompt, Value source, Value output) {
  const Ref text = KR_TRY(str_of(thread, prompt.or_else(""_name)));
  const Ref shown = KR_TRY(convert_as(thread, output, "encode"_name, text));
  try_to_flush(thread, output);
  const Ref line = KR_TRY(call(thread, editor, {shown}));
  if (line.is_none()) {
    raise_exception(thread, KR_TRY(call(thread, builtin_exception(EOFError), {})));
    return Error{};
  }
  return convert_as(thread, source, "decode"_name, line);
}

// `readline` sets `sys._line_editor`. A toolkit sets `sys._input_hook`, which keeps its windows
// alive until a key comes.
Ref input(Thread& thread, Value prompt) {
  const Ref source = KR_TRY(required_stream(thread, "stdin"));
  const Ref output = KR_TRY(required_stream(thread, "stdout"));
  KR_TRY(audit(thread, {"builtins.input"_name, prompt.or_else(None)}));
  try_to_flush(thread, KR_TRY(required_stream(thread, "stderr")));
  const Ref editor = KR_TRY(sys_attribute(thread, "_line_editor"));
  if (!editor.is_absent() && is_terminal(thread, source, STDIN_FILENO) &&
      is_terminal(thread, output, STDOUT_FILENO)) {
    return edit_line(thread, editor, prompt, source, output);
  }
  KR_TRY(prompt.is_absent() ? Ok : write(thread, output, prompt));
  try_to_flush(thread, output);
  const Ref hook = KR_TRY(sys_attribute(thread, "_input_hook"));
  if (!hook.is_absent() && is_terminal(thread, source, STDIN_FILENO)) {
    KR_TRY(call(thread, hook, {}));
  }

  Ref line = KR_TRY(call_method(thread, "readline"_name, {source}));
  if (!line.is_str()) {
    return raise(thread, TypeError, "object.readline() returned non-string");
  }
  KrCharacters characters = str_characters(line);
  if (characters.length == 0) {
    return raise(thread, EOFError, "EOF when reading a line");
  }
  --characters.length;
  return line.as<Str>().at(characters.length) == '\n' ? str_from_characters(thread, characters)
                                                      : line;
}

}  // namespace

KR_AT_BOOT(thread) {
  const Builder module = builtins_module(thread);
  module.function("print(*args, sep=' ', end='\\n', file=None, flush=False)",
                  "Write the values to file, or to sys.stdout, with sep between and end after.",
                  named<print>);
  module.function("input(prompt='', /)",
                  "Show the prompt, and return a line of sys.stdin without its newline.",
                  named<input>);
}

}  // namespace krait

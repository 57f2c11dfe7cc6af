// print and input, which go through the streams in `sys`.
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

Ref input(Thread& thread, Value prompt) {
  const Ref source = KR_TRY(required_stream(thread, "stdin"));
  const Ref output = KR_TRY(required_stream(thread, "stdout"));
  KR_TRY(audit(thread, {"builtins.input"_name, prompt.or_else(None)}));
  try_to_flush(thread, KR_TRY(required_stream(thread, "stderr")));
  KR_TRY(prompt.is_absent() ? Ok : write(thread, output, prompt));
  try_to_flush(thread, output);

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

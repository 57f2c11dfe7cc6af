// The interactive prompt. The library has the line editor; without it, a plain loop serves.
#include <unistd.h>

#include "lifecycle/lifecycle.h"
#include "reports/reports.h"

namespace krait {
namespace {

// Empty at the end of the input.
Result<std::string> read_line(Thread& thread, const char* prompt) {
  write_report(thread, prompt);
  const Ref input = KR_TRY(required_sys_attribute(thread, "stdin"));
  const Ref line = KR_TRY(call_method(thread, "readline"_name, {input}));
  return line.is_str() ? system_string(thread, line) : std::string();
}

bool is_blank(std::string_view source) {
  const size_t start = source.find_first_not_of(" \t\r\n");
  return start == std::string_view::npos || source[start] == '#';
}

// Absent if more lines are needed. A block goes on until an empty line.
Ref compile_so_far(Thread& thread, std::string_view source) {
  source.remove_suffix(source.ends_with('\n') ? 1 : 0);
  Ref code = compile_source(thread, {source, false, "<stdin>"_name},
                            {KR_MODE_SINGLE, KR_DONT_IMPLY_DEDENT | KR_ALLOW_INCOMPLETE_INPUT});
  return !code && catch_exception(thread, _IncompleteInputError) ? Ref(Absent) : std::move(code);
}

// False at the end of the input.
Result<bool> run_statement(Thread& thread, Value globals) {
  std::string source = KR_TRY(read_line(thread, ">>> "));
  if (is_blank(source)) {
    return !source.empty();
  }
  Ref code = KR_TRY(compile_so_far(thread, source));
  while (code.is_absent()) {
    const std::string line = KR_TRY(read_line(thread, "... "));
    source += line;
    code = KR_TRY(line.empty() ? compile_source(thread, {source + "\n", false, "<stdin>"_name},
                                                {KR_MODE_SINGLE})
                               : compile_so_far(thread, source));
  }
  KR_TRY(evaluate(thread, code, globals, globals, {}));
  return true;
}

Status run_plain_prompt(Thread& thread) {
  const Ref main = KR_TRY(import_module(thread, "__main__"));
  const Ref globals = main.is<Module>() ? Ref(globals_of(main)) : KR_TRY(make_dict(thread));
  while (true) {
    Result<bool> goes_on = run_statement(thread, globals);
    if (goes_on.ok() && !goes_on.value()) {
      write_report(thread, "\n");
      return Ok;
    }
    if (!goes_on.ok()) {
      KR_TRY(Status(!is_raising(thread, SystemExit)));
      status_of_failure(thread, false);
    }
  }
}

}  // namespace

bool wants_prompt(const KrLaunch& request) {
  const Options& options = runtime.options;
  return (options.inspects || request.kind == KR_PROGRAM_STDIN) &&
         (options.is_interactive || isatty(STDIN_FILENO) != 0);
}

Status run_prompt(Thread& thread) {
  KR_TRY(audit(thread, {"cpython.run_stdin"_name}));
  if (!runtime.importlib) {
    return run_plain_prompt(thread);
  }
  const Ref prompt = KR_TRY(import_module(thread, "_krait_prompt"));
  const Value is_alone = Value::from_bool(runtime.launch->kind == KR_PROGRAM_STDIN);
  KR_TRY(call_method(thread, "run"_name, {prompt, is_alone}));
  return Ok;
}

}  // namespace krait

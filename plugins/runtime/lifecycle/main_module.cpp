// The four ways to name a program: a script, a command, a module, and the standard input.
#include <unistd.h>

#include <filesystem>

#include "files.h"
#include "import/import.h"
#include "lifecycle/lifecycle.h"
#include "reports/reports.h"

namespace krait {
namespace {

namespace fs = std::filesystem;

constexpr int kNotFoundStatus = 1;
constexpr int kUnreadableStatus = 2;

Error give_up(Thread& thread, int status, const std::string& reason) {
  write_report(thread, std::string(runtime.launch->executable) + ": " + reason + "\n");
  return raise_with(thread, SystemExit, Value::from_small_int(status));
}

// A script imports from where it really is, behind any symbolic link.
std::string first_search_folder(const KrLaunch& request) {
  std::error_code ignored;
  switch (request.kind) {
    case KR_PROGRAM_SCRIPT:
      return fs::weakly_canonical(fs::absolute(request.program, ignored), ignored).parent_path();
    case KR_PROGRAM_MODULE:
      return fs::current_path(ignored);
    default:
      return "";
  }
}

Status search_first(Thread& thread, const std::string& folder) {
  const Ref path = KR_TRY(required_sys_attribute(thread, "path"));
  const Ref entry = KR_TRY(str_from_system(thread, folder));
  runtime.program_folder = folder;
  KR_TRY(call_method(thread, "insert"_name, {path, Value::from_small_int(0), entry}));
  return Ok;
}

// `__loader__`, through which tools find the program's source.
Status set_loader(Thread& thread, Value main, Value filename) {
  if (!runtime.importlib) {
    return Ok;
  }
  const Ref external = KR_TRY(import_module(thread, "_frozen_importlib_external"));
  const Ref loader = KR_TRY(
      filename ? call_method(thread, "SourceFileLoader"_name, {external, "__main__"_name, filename})
               : get_attribute(thread, runtime.importlib, "BuiltinImporter"_name));
  return dict_set(thread, globals_of(main), "__loader__"_name, loader);
}

// A command may be indented as a whole, as in a shell script.
std::string without_margin(std::string_view text) {
  std::optional<std::string_view> margin;
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size())) {
    const std::string_view line =
        lines.emplace_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    if (line.find_first_not_of(" \t\n") != std::string_view::npos) {
      const std::string_view own = line.substr(0, line.find_first_not_of(" \t"));
      const std::string_view known = margin.value_or(own);
      margin = own.substr(0, std::ranges::mismatch(own, known).in1 - own.begin());
    }
  }
  std::string result;
  for (const std::string_view line : lines) {
    const size_t start = std::min(line.find_first_not_of(" \t"), line.size());
    const bool is_blank = start == line.size() || line[start] == '\n';
    result +=
        line.substr(is_blank && !margin.value_or("").empty() ? start : margin.value_or("").size());
  }
  return result;
}

Status check_command(Thread& thread, std::string_view text) {
  if (decode_bytes(thread, text, "utf-8", "strict")) {
    return Ok;
  }
  Ref exception = take_exception(thread);
  write_report(thread, "Unable to decode the command from the command line:\n");
  return restore_exception(thread, std::move(exception));
}

// A traceback can then quote the command. Only a failure is worth the import.
void remember_command(Thread& thread, Value code, std::string_view text) {
  Ref exception = take_exception(thread);
  const Ref cache = import_module(thread, "linecache");
  if (const Ref source = cache ? str_from_system(thread, text) : Ref()) {
    call_method(thread, "_register_code"_name, {cache, code, source, "<string>"_name});
  }
  restore_exception(thread, std::move(exception));
}

// Whether the path is a folder or a zip file, whose `__main__` module is the program.
Result<bool> has_importer(Thread& thread, const char* path) {
  if (!runtime.importlib) {
    return false;
  }
  const Ref startup = KR_TRY(import_module(thread, "_krait_startup"));
  return KR_TRY(call_method(thread, "has_importer"_name,
                            {startup, KR_TRY(str_from_system(thread, path))})) == True;
}

Status run_through_library(Thread& thread, Value name, bool sets_first_argument) {
  KR_TRY(audit(thread, {"cpython.run_module"_name, name}));
  const Ref runpy = KR_TRY(import_module(thread, "runpy"));
  KR_TRY(call_method(thread, "_run_module_as_main"_name,
                     {runpy, name, Value::from_bool(sets_first_argument)}));
  return Ok;
}

Status run_text(Thread& thread, Value main, const Source& source) {
  const Ref code = KR_TRY(compile_source(thread, source, {}));
  const Ref globals = globals_of(main);
  KR_TRY(raise_audit_event(thread, "exec"_name, {code}));
  if (evaluate(thread, code, globals, globals, {})) {
    return Ok;
  }
  if (runtime.importlib && source.filename == "<string>"_name && !is_raising(thread, SystemExit)) {
    remember_command(thread, code, source.text);
  }
  return Error{};
}

Status run_file(Thread& thread, Value main, const std::string& name,
                const std::optional<std::string>& text) {
  if (!text) {
    const int reason = errno;
    return give_up(thread, kUnreadableStatus,
                   "can't open file '" + name + "': [Errno " + std::to_string(reason) + "] " +
                       std::strerror(reason));
  }
  const Ref filename = KR_TRY(str_from_system(thread, name));
  KR_TRY(dict_set(thread, globals_of(main), "__file__"_name, filename));
  KR_TRY(dict_set(thread, globals_of(main), "__cached__"_name, None));
  KR_TRY(name == "<stdin>" ? Ok : set_loader(thread, main, filename));
  if (name.ends_with(".pyc") && runtime.importlib) {
    const Ref startup = KR_TRY(import_module(thread, "_krait_startup"));
    KR_TRY(call_method(thread, "run_compiled"_name, {startup, filename}));
    return Ok;
  }
  // The line's end stays, so that lines keep their numbers.
  const size_t start =
      runtime.options.skips_first_line ? std::min(text->find('\n'), text->size()) : 0;
  return run_text(thread, main,
                  {std::string_view(*text).substr(start), true, filename, /*is_script=*/true});
}

Status run_module(Thread& thread, Value main, const std::string& name) {
  const Ref search_path = search_path_for(thread, name);
  if (is_raising(thread, ModuleNotFoundError)) {
    return give_up(thread, kNotFoundStatus, text_or(thread, take_exception(thread), name));
  }
  const Location location = KR_TRY(locate_source(thread, name, KR_TRY(Value(search_path))));
  if (!location.is_found()) {
    return give_up(thread, kNotFoundStatus, "No module named " + name);
  }
  if (location.is_package()) {
    return run_module(thread, main, name + ".__main__");
  }
  const Ref arguments = KR_TRY(required_sys_attribute(thread, "argv"));
  KR_TRY(set_item(thread, arguments, Value::from_small_int(0),
                  KR_TRY(str_from_system(thread, location.file))));
  return run_source_module(thread, main, name, location);
}

}  // namespace

Ref make_main_module(Thread& thread) {
  Ref main = KR_TRY(make_module(thread, "__main__"_name));
  KR_TRY(dict_set(thread, runtime.modules, "__main__"_name, main));
  KR_TRY(dict_set(thread, globals_of(main), "__builtins__"_name, world().builtins));
  KR_TRY(set_loader(thread, main, {}));
  return main;
}

Status run_main(Thread& thread, const KrLaunch& request) {
  std::error_code ignored;
  const bool is_folder =
      request.kind == KR_PROGRAM_SCRIPT && KR_TRY(has_importer(thread, request.program));
  if (is_folder || !runtime.options.has_safe_path) {
    KR_TRY(search_first(thread, is_folder ? fs::absolute(request.program, ignored).native()
                                          : first_search_folder(request)));
  }
  const Ref main = KR_TRY(make_main_module(thread));
  if (is_folder) {
    return run_through_library(thread, "__main__"_name, false);
  }
  switch (request.kind) {
    case KR_PROGRAM_SCRIPT: {
      const std::string path = fs::absolute(request.program, ignored);
      KR_TRY(audit(thread, {"cpython.run_file"_name, KR_TRY(str_from_system(thread, path))}));
      return run_file(thread, main, path, read_file(path));
    }
    case KR_PROGRAM_STDIN:
      if (wants_prompt(request)) {
        return Ok;
      }
      KR_TRY(audit(thread, {"cpython.run_stdin"_name}));
      return run_file(thread, main, "<stdin>", read_to_end(STDIN_FILENO));
    case KR_PROGRAM_COMMAND:
      KR_TRY(check_command(thread, request.program));
      KR_TRY(audit(thread,
                   {"cpython.run_command"_name, KR_TRY(format(thread, "{}\n", request.program))}));
      return run_text(thread, main, {without_margin(request.program), false, "<string>"_name});
    default: {
      const Ref name = KR_TRY(str_from_system(thread, request.program));
      return runtime.importlib
                 ? run_through_library(thread, name, true)
                 : run_module(thread, main, std::string(KR_TRY(str_text(thread, name))));
    }
  }
}

}  // namespace krait

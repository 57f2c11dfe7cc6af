// The four ways to name a program: a script, a command, a module, and the standard input.
#include <unistd.h>

#include <filesystem>
#include <ranges>

#include "compilation/compile.h"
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

Status fill_search_path(Thread& thread, const KrLaunch& request) {
  const Ref path = KR_TRY(required_sys_attribute(thread, "path"));
  KR_TRY(list_append(thread, path, KR_TRY(str_from_system(thread, first_search_folder(request)))));
  const char* variable = std::getenv("PYTHONPATH");
  for (const auto entry : std::views::split(std::string_view(variable ? variable : ""), ':')) {
    std::error_code ignored;
    const fs::path folder = fs::current_path(ignored) / fs::path(entry.begin(), entry.end());
    KR_TRY(list_append(thread, path, KR_TRY(str_from_system(thread, folder.native()))));
  }
  return Ok;
}

Status run_text(Thread& thread, Value main, const Source& source) {
  const Ref code = KR_TRY(compile_source(thread, source));
  const Ref globals = globals_of(main);
  KR_TRY(evaluate(thread, code, globals, globals));
  return Ok;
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
  return run_text(thread, main, {*text, true, filename});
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

Status run_main(Thread& thread, const KrLaunch& request) {
  KR_TRY(fill_search_path(thread, request));
  const Ref main = KR_TRY(make_module(thread, "__main__"_name));
  KR_TRY(dict_set(thread, runtime.modules, "__main__"_name, main));
  KR_TRY(dict_set(thread, globals_of(main), "__builtins__"_name, world().builtins));
  switch (request.kind) {
    case KR_PROGRAM_SCRIPT: {
      std::error_code ignored;
      const std::string path = fs::absolute(request.program, ignored);
      return run_file(thread, main, path, read_file(path));
    }
    case KR_PROGRAM_STDIN:
      return run_file(thread, main, "<stdin>", read_to_end(STDIN_FILENO));
    case KR_PROGRAM_COMMAND:
      return run_text(thread, main, {request.program, true, "<string>"_name});
    default: {
      const Ref name = KR_TRY(str_from_system(thread, request.program));
      return run_module(thread, main, std::string(KR_TRY(str_text(thread, name))));
    }
  }
}

}  // namespace krait

// Without the library: finding a module's file, and filling a module from it.
#include <filesystem>

#include "files.h"
#include "import/import.h"

namespace krait {
namespace {

namespace fs = std::filesystem;

fs::file_type type_of_file(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored).type();
}

// Whether a name cannot lead out of the folder in which it is looked up.
bool is_file_name(std::string_view name) {
  return !name.empty() && name.find_first_of({"/\0", 2}) == std::string_view::npos;
}

Ref list_of_paths(Thread& thread, const std::vector<std::string>& paths) {
  Ref list = KR_TRY(make_list(thread, {}));
  for (const std::string& path : paths) {
    KR_TRY(list_append(thread, list, KR_TRY(str_from_system(thread, path))));
  }
  return list;
}

}  // namespace

Result<Location> locate_source(Thread& thread, std::string_view name, Value search_path) {
  const std::string stem =
      KR_TRY(system_string(thread, KR_TRY(make_str(thread, last_part_of(name)))));
  const Ref entries = KR_TRY(to_tuple(thread, search_path));
  Location portions;
  for (const Value entry : is_file_name(stem) ? tuple_items(entries) : Items()) {
    if (!entry.is_str()) {
      continue;
    }
    std::error_code ignored;
    const fs::path folder =
        fs::absolute(fs::path(KR_TRY(system_string(thread, entry))) / stem, ignored);
    if (type_of_file(folder / "__init__.py") == fs::file_type::regular) {
      return Location{folder / "__init__.py", {folder}};
    }
    if (const std::string file = folder.string() + ".py";
        type_of_file(file) == fs::file_type::regular) {
      return Location{file};
    }
    if (type_of_file(folder) == fs::file_type::directory) {
      portions.folders.push_back(folder);
    }
  }
  return portions;
}

Status run_source_module(Thread& thread, Value module, std::string_view name,
                         const Location& location) {
  const Ref globals = globals_of(module);
  const Ref package = KR_TRY(make_str(thread, location.is_package() ? name : parent_of(name)));
  KR_TRY(dict_set(thread, globals, "__package__"_name, package));
  if (location.is_package()) {
    KR_TRY(dict_set(thread, globals, "__path__"_name,
                    KR_TRY(list_of_paths(thread, location.folders))));
  }
  if (location.file.empty()) {
    return dict_set(thread, globals, "__file__"_name, None);
  }
  const Ref filename = KR_TRY(str_from_system(thread, location.file));
  KR_TRY(dict_set(thread, globals, "__file__"_name, filename));
  const std::optional<std::string> text = read_file(location.file);
  if (!text) {
    raise_from_errno(thread, errno, filename);
    return Error{};
  }
  const Ref code = KR_TRY(compile_source(thread, {*text, true, filename}, {}));
  KR_TRY(evaluate(thread, code, globals, globals, {}));
  return Ok;
}

}  // namespace krait

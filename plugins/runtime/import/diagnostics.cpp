// What helps a user to understand imports: their timing, and why a module lacks a name.
#include <unistd.h>

#include <chrono>
#include <climits>
#include <cstdio>

#include "import/import.h"

namespace krait {
namespace {

int64_t microseconds_now() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

std::string_view folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

// Whether the file, or the package that it starts, was found ahead of every library.
bool is_beside_program(std::string_view file) {
  if (!runtime.program_folder) {
    return false;
  }
  const std::string_view folder =
      folder_of(file.ends_with("/__init__.py") ? folder_of(file) : file);
  if (!runtime.program_folder->empty()) {
    return folder == *runtime.program_folder;
  }
  char current[PATH_MAX];
  return getcwd(current, sizeof current) != nullptr && folder == current;
}

}  // namespace

ImportTimer::ImportTimer(Value name)
    : name_(name), outer_(std::exchange(innermost, this)), start_(microseconds_now()) {
  static bool has_heading = false;
  if (!std::exchange(has_heading, true)) {
    std::fputs("import time: self [us] | cumulative | imported package\n", stderr);
  }
}

ImportTimer::~ImportTimer() {
  const int64_t total = microseconds_now() - start_;
  int depth = 0;
  for (const ImportTimer* each = outer_; each != nullptr; each = each->outer_) {
    ++depth;
  }
  const Str& name = name_.as<Str>();
  const char* text = name.is_ascii ? static_cast<const char*>(name.data()) : "?";
  if (was_cached) {
    std::fprintf(stderr, "import time: cached    | cached     | %*s%s\n", 2 * depth, "", text);
  } else {
    std::fprintf(stderr, "import time: %9ld | %10ld | %*s%s\n", total - in_others_, total,
                 2 * depth, "", text);
  }
  innermost = outer_;
  if (outer_ != nullptr) {
    outer_->in_others_ += total;
  }
}

Ref foreign_module_hint(Thread& thread, Value name) {
  const Value startup = find_name(runtime.modules, "_krait_startup"_name);
  return startup.is<Module>() ? call_method(thread, "explain_foreign_module"_name, {startup, name})
                              : Ref(None);
}

Ref import_hint(Thread& thread, Value module, Value name, Value wanted) {
  if (wanted.is_str()) {
    Ref hint = KR_TRY(foreign_module_hint(thread, KR_TRY(format(thread, "{}.{}", name, wanted))));
    if (!hint.is_none()) {
      return hint;
    }
  }
  const Ref spec = module.is<Module>() ? find_name(globals_of(module), "__spec__"_name) : Value();
  if (!spec || KR_TRY(find_attribute(thread, spec, "has_location"_name)) != True) {
    return None;
  }
  const Ref origin = KR_TRY(find_attribute(thread, spec, "origin"_name));
  if (!origin.is_str() || !is_beside_program(KR_TRY(lossless_text(thread, origin)))) {
    return None;
  }
  const Ref names = KR_TRY(sys_attribute(thread, "stdlib_module_names"));
  if (names.has_kind(KR_KIND_FROZENSET) && KR_TRY(contains(thread, names, name))) {
    return format(thread,
                  "consider renaming {!r} since it has the same name as the standard library "
                  "module named {!r} and prevents importing that standard library module",
                  origin, name);
  }
  // A script that imports its own name gets itself, half run.
  if (KR_TRY(find_attribute(thread, spec, "_initializing"_name)) != True) {
    return None;
  }
  return format(
      thread, "consider renaming {!r} if it has the same name as a library you intended to import",
      origin);
}

}  // namespace krait

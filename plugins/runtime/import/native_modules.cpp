// Modules that are not written in Python: the runtime's, the object model's, and plugins. To
// `importlib` they are built in, except for the plugins that it finds on `sys.path`.
#include <dirent.h>

#include <filesystem>
#include <memory>

#include "import/import.h"

namespace krait {
namespace {

namespace fs = std::filesystem;

Value first_contents;  // a dict of each module's attributes, as they were when it was made

// False if the file holds another kind of plugin, such as a `parser`. A broken file is reported
// when it is imported.
bool may_be_module(const fs::path& file) {
  const KrPlugin* plugin = runtime.host->load(file.c_str());
  return plugin == nullptr || provides(*plugin, "module");
}

// Empty if there is none.
fs::path find_plugin(std::string_view name) {
  for (const char* folder : strings_of(runtime.launch->module_folders)) {
    fs::path file = fs::path(folder) / (std::string(name) + ".so");
    if (std::error_code ignored; fs::is_regular_file(file, ignored) && may_be_module(file)) {
      return file;
    }
  }
  return {};
}

// Every start does this, and std::filesystem would parse each entry's whole path.
void list_plugins(const char* folder, std::vector<std::string>& names) {
  constexpr std::string_view kSuffix = ".so";
  const auto close = [](DIR* open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> listing(opendir(folder));
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    if (const std::string_view file = entry->d_name; file.ends_with(kSuffix) && file != kSuffix) {
      names.emplace_back(file.substr(0, file.size() - kSuffix.size()));
    }
  }
}

const std::vector<const BuiltinModule*>& builtin_modules() {
  static const auto all = [] {
    std::vector<const BuiltinModule*> found;
    for (const BuiltinModule* next : {object_model_modules(), BuiltinModule::first}) {
      for (; next != nullptr; next = next->next) {
        found.push_back(next);
      }
    }
    return found;
  }();
  return all;
}

// Null if the module lives in neither `objects` nor `runtime`.
const BuiltinModule* find_builtin(std::string_view name) {
  const auto found = std::ranges::find(builtin_modules(), name, &BuiltinModule::name);
  return found != builtin_modules().end() ? *found : nullptr;
}

Ref initialize(Thread& thread, Value name, std::string_view text) {
  Ref module = KR_TRY(make_module(thread, name));
  if (const BuiltinModule* own = find_builtin(text)) {
    own->define(ModuleBuilder(thread, module));
    return is_raising(thread) ? Error{} : std::move(module);
  }
  const fs::path file = find_plugin(text);
  if (file.empty()) {
    return Absent;
  }
  KR_TRY(initialize_plugin(thread, module, file.native()));
  return module;
}

// A native module's types are made once. So a module that is imported anew gets a copy of what the
// first one started with. `origin` is an interned str that tells it from all others.
template <class Initialize>
Ref instantiate(Thread& thread, Value name, Value origin, Initialize initialize) {
  if (!first_contents) {
    first_contents = KR_TRY(make_dict(thread)).leak();
  }
  if (const Value contents = find_name(first_contents, origin)) {
    Ref module = KR_TRY(make_module(thread, name));
    KR_TRY(dict_update(thread, globals_of(module), contents));
    return module;
  }
  Ref module = KR_TRY(initialize());
  if (!module.is_absent()) {
    KR_TRY(dict_set(thread, first_contents, origin,
                    KR_TRY(call_method(thread, "copy"_name, {globals_of(module)}))));
  }
  return module;
}

}  // namespace

const std::vector<std::string>& native_module_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all{"builtins", "sys"};
    for (const BuiltinModule* own : builtin_modules()) {
      all.emplace_back(own->name);
    }
    for (const char* folder : strings_of(runtime.launch->module_folders)) {
      list_plugins(folder, all);
    }
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
  }();
  return names;
}

bool is_native_module(std::string_view name) {
  if (!std::ranges::binary_search(native_module_names(), name, std::less<>())) {
    return false;
  }
  return name == "builtins" || name == "sys" || find_builtin(name) != nullptr ||
         !find_plugin(name).empty();
}

Ref load_native_module(Thread& thread, std::string_view text) {
  if (text == "sys" || text == "builtins") {
    return text == "sys" ? runtime.sys_module : world().builtins;
  }
  if (!is_native_module(text)) {
    return Absent;
  }
  const Ref name = KR_TRY(intern(thread, text));
  return instantiate(thread, name, name, [&] { return initialize(thread, name, text); });
}

Ref load_native_file(Thread& thread, Value name, Value path) {
  std::error_code ignored;
  const fs::path file =
      fs::weakly_canonical(fs::absolute(KR_TRY(system_string(thread, path)), ignored), ignored);
  const Ref origin = KR_TRY(intern_str(thread, KR_TRY(str_from_system(thread, file.native()))));
  return instantiate(thread, name, origin, [&]() -> Ref {
    Ref module = KR_TRY(make_module(thread, name));
    KR_TRY(initialize_plugin(thread, module, file.native()));
    return module;
  });
}

}  // namespace krait

// Importing. With the library, `importlib` does the work. Without it, a small native importer finds
// native modules, and source files on `sys.path`.
#pragma once

#include "runtime.h"

namespace krait {

// Where a module's source is. A namespace package has only folders.
struct Location {
  std::string file;
  std::vector<std::string> folders;  // a package's `__path__`

  bool is_found() const { return !file.empty() || !folders.empty(); }
  bool is_package() const { return !folders.empty(); }
};

// Looks for the last part of a dotted name in a list of folders.
Result<Location> locate_source(Thread& thread, std::string_view name, Value search_path);
// Where the parts of a dotted name are searched: `sys.path`, or its imported parent's `__path__`.
Ref search_path_for(Thread& thread, std::string_view name);
// Sets `__file__`, `__package__` and `__path__`, and runs the file in the module.
Status run_source_module(Thread& thread, Value module, std::string_view name,
                         const Location& location);
// A new instance of a module of the object model, or of a plugin. Absent if there is none.
Ref load_native_module(Thread& thread, std::string_view name);

// Likewise, from a plugin that `importlib` has found on `sys.path`.
Ref load_native_file(Thread& thread, Value name, Value path);

inline constexpr std::string_view kPluginSuffix = ".krait-314-x86_64-linux-gnu.so";

// The two steps of loading a module that was built for CPython. The first gives Absent if the file
// is a plugin, and the second has nothing to do for one.
Ref create_extension(Thread& thread, Value spec, Value name, Value path);
Status execute_extension(Thread& thread, Value module);
// `_krait.c_api`.
Ref load_c_api(Thread& thread);
// `sys.getdlopenflags` and its setter.
void define_loader_flags(const Builder& sys);
// Raises the ImportError for a file that cannot be used. `cause` may be null.
Error refuse_file(Thread& thread, Value name, const std::string& file, const std::string& reason,
                  Value cause = {});
// Likewise, for the exception that its initializer has raised. Ctrl-C and sys.exit go on as they
// are.
Error blame_initializer(Thread& thread, Value name, const std::string& file);

// Has the plugin in `file` fill in a new module. Any failure of its own raises ImportError.
Status initialize_plugin(Thread& thread, Value module, const std::string& file);

bool is_native_module(std::string_view name);
// Sorted. It may also name plugins that are no modules.
const std::vector<std::string>& native_module_names();

// The top-level names of Python 3.14's standard library, each followed by a space.
extern const std::string_view kLibraryNames;
bool is_library_module(std::string_view name);

Status start_importlib(Thread& thread);
// Stands between `importlib` and all who call it, to explain a failure or to amend a module.
Status watch_imports(Thread& thread, Value importlib);
// While this is set there is one thread, and no finder but importlib's own.
inline bool is_booting = false;
// Loads a native or a boot module at such a time, with no lock and no search. Absent for any other.
Ref load_while_booting(Thread& thread, Value name);
// Calls one of importlib's functions. A traceback then leaves out its frames.
Ref ask_importlib(Thread& thread, Value function, Items arguments);

// For `-X importtime`: it reports on stderr how long it lived, and how much of that no other did.
class ImportTimer {
 public:
  explicit ImportTimer(Value name);
  ImportTimer(const ImportTimer&) = delete;
  ~ImportTimer();

  static inline thread_local ImportTimer* innermost = nullptr;
  bool was_cached = false;

 private:
  Value name_;
  ImportTimer* outer_;
  int64_t start_;
  int64_t in_others_ = 0;
};

// Says so if a module that was not found is there, built for another Python. Else None.
Ref foreign_module_hint(Thread& thread, Value name);

// Adds `__import__`.
void define_import(const Builder& builtins);

inline std::string_view parent_of(std::string_view name) {
  const size_t dot = name.rfind('.');
  return name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

// A native module with a dot in its name is not built in. It stands in for a package's file.
inline bool is_substitute(std::string_view native_name) {
  return !parent_of(native_name).empty();
}

inline std::string_view last_part_of(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

}  // namespace krait

// Importing the modules that were built for CPython, through the plugin that has its C API.
#include <dlfcn.h>
#include <services/extensions.h>

#include <filesystem>

#include "files.h"
#include "import/import.h"
#include "optional_services.h"

namespace krait {
namespace {

const ExtensionsService* extensions = nullptr;
int loader_flags = RTLD_NOW;

// False, with no exception, if the plugin is missing: see the host's `last_error`.
Result<bool> start_extensions(Thread& thread) {
  if (extensions != nullptr) {
    return true;
  }
  const auto* service =
      find_optional_service<ExtensionsService>(KR_EXTENSIONS_SERVICE, "cpython_abi");
  if (service == nullptr) {
    return false;
  }
  KR_TRY(service->start(thread));
  extensions = service;
  runtime.has_foreign_code = true;
  return true;
}

// A name outside ASCII is spelt in Punycode.
Result<std::string> initializer_name(Thread& thread, Value name) {
  const Ref last = KR_TRY(make_str(thread, last_part_of(KR_TRY(lossless_text(thread, name)))));
  const bool is_ascii = last.as<Str>().is_ascii;
  const Ref encoded = KR_TRY(encode_str(thread, last, is_ascii ? "ascii" : "punycode", "strict"));
  std::string symbol = (is_ascii ? "PyInit_" : "PyInitU_") + std::string(bytes_data(encoded));
  std::ranges::replace(symbol, '-', '_');
  return symbol;
}

// setuptools gives Krait's suffix to whatever it builds, so only the contents tell.
bool is_plugin(const std::string& file) {
  return file.ends_with(kPluginSuffix) &&
         (runtime.host->load(file.c_str()) != nullptr ||
          read_file(file).value_or("").find("PyInit") == std::string::npos);
}

// An ImportError says what is missing already, and programs look at its class and its `name`.
Error blame_unless_importing(Thread& thread, Value name, const std::string& file) {
  return is_raising(thread, ImportError) ? Error{} : blame_initializer(thread, name, file);
}

}  // namespace

void define_loader_flags(const Builder& sys) {
  sys.function("getdlopenflags()", "Return the flags with which extensions are opened.",
               [] { return loader_flags; });
  sys.function("setdlopenflags(flags, /)", "Set the flags with which extensions are opened.",
               [](int64_t flags) { loader_flags = static_cast<int>(flags); });
}

Ref load_c_api(Thread& thread) {
  return KR_TRY(start_extensions(thread)) ? extensions->make_python_module(thread) : Ref(None);
}

Ref create_extension(Thread& thread, Value spec, Value name, Value path) {
  std::error_code ignored;
  const std::string file = std::filesystem::absolute(KR_TRY(system_string(thread, path)), ignored);
  if (is_plugin(file)) {
    return Absent;
  }
  if (!KR_TRY(start_extensions(thread))) {
    return refuse_file(thread, name, file,
                       std::string("it needs CPython's C API: ") + runtime.host->last_error());
  }
  // The core checks and opens any library, before it finds whether that is a plugin.
  if (runtime.host->load(file.c_str()) != nullptr) {
    return Absent;
  }
  void* const library = dlopen(file.c_str(), loader_flags | RTLD_NOW | RTLD_NOLOAD);
  if (library == nullptr) {
    return refuse_file(thread, name, file, runtime.host->last_error());
  }
  const std::string symbol = KR_TRY(initializer_name(thread, name));
  void* const initializer = dlsym(library, symbol.c_str());
  if (initializer == nullptr) {
    return refuse_file(thread, name, file, "it exports neither krait_plugin nor " + symbol);
  }
  Ref module = extensions->create_module(thread, spec, name, initializer);
  return module ? std::move(module) : blame_unless_importing(thread, name, file);
}

Status execute_extension(Thread& thread, Value module) {
  if (extensions == nullptr || extensions->execute_module(thread, module).ok()) {
    return Ok;
  }
  const Ref name = find_name(globals_of(module), "__name__"_name);
  const Ref path = find_name(globals_of(module), "__file__"_name);
  KR_TRY(Status(name && path.is_str()));
  Ref pending = take_exception(thread);
  const std::string file = KR_TRY(system_string(thread, path));
  restore_exception(thread, std::move(pending));
  return blame_unless_importing(thread, name, file);
}

}  // namespace krait

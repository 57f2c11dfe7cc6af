// The version and the configuration, which C can read but not change.
#include <krait/locale_text.h>

#include "api/services/services.h"

// CPython's headers declare these two outside `extern "C"`, so their own names would be mangled.
PyAPI_FUNC(uint32_t) pack_full_version(int, int, int, int, int) asm("Py_PACK_FULL_VERSION");
PyAPI_FUNC(uint32_t) pack_version(int, int) asm("Py_PACK_VERSION");

// GCC forgets the like pragma of a precompiled header.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

using namespace krait;
using namespace krait::cpython;

const unsigned long Py_Version = PY_VERSION_HEX;

int Py_BytesWarningFlag, Py_DebugFlag, Py_DontWriteBytecodeFlag, Py_FrozenFlag;
int Py_HashRandomizationFlag, Py_IgnoreEnvironmentFlag, Py_InspectFlag, Py_InteractiveFlag;
int Py_IsolatedFlag, Py_NoSiteFlag, Py_NoUserSiteDirectory, Py_OptimizeFlag, Py_QuietFlag;
int Py_UnbufferedStdioFlag, Py_UTF8Mode, Py_VerboseFlag;

const char* Py_FileSystemDefaultEncoding = "utf-8";
const char* Py_FileSystemDefaultEncodeErrors = "surrogateescape";
int Py_HasFileSystemDefaultEncoding = 1;

// Toolkits set these. Krait's prompt calls neither.
int (*PyOS_InputHook)() = nullptr;
char* (*PyOS_ReadlineFunctionPointer)(FILE*, FILE*, const char*) = nullptr;

namespace {

enum class Form : uint8_t { kNumber, kTruth, kOpposite };

// A field of `sys.flags`, with its name in PyConfig and its variable. Either may be null.
struct Flag {
  const char* name;
  const char* option;
  Form form;
  int* variable;
};

constexpr Flag kFlags[] = {
    {"bytes_warning", "bytes_warning", Form::kNumber, &Py_BytesWarningFlag},
    {"cpu_count", "cpu_count", Form::kNumber, nullptr},
    {"debug", "parser_debug", Form::kTruth, &Py_DebugFlag},
    {"debug_ranges", "code_debug_ranges", Form::kTruth, nullptr},
    {"dev_mode", "dev_mode", Form::kTruth, nullptr},
    {"dont_write_bytecode", "write_bytecode", Form::kOpposite, &Py_DontWriteBytecodeFlag},
    {"hash_randomization", nullptr, Form::kTruth, &Py_HashRandomizationFlag},
    {"ignore_environment", "use_environment", Form::kOpposite, &Py_IgnoreEnvironmentFlag},
    {"inspect", "inspect", Form::kTruth, &Py_InspectFlag},
    {"interactive", "interactive", Form::kTruth, &Py_InteractiveFlag},
    {"isolated", "isolated", Form::kTruth, &Py_IsolatedFlag},
    {"no_site", "site_import", Form::kOpposite, &Py_NoSiteFlag},
    {"no_user_site", "user_site_directory", Form::kOpposite, &Py_NoUserSiteDirectory},
    {"optimize", "optimization_level", Form::kNumber, &Py_OptimizeFlag},
    {"quiet", "quiet", Form::kTruth, &Py_QuietFlag},
    {"safe_path", "safe_path", Form::kTruth, nullptr},
    {"utf8_mode", "utf8_mode", Form::kTruth, &Py_UTF8Mode},
    {"verbose", "verbose", Form::kNumber, &Py_VerboseFlag},
    {"warn_default_encoding", "warn_default_encoding", Form::kTruth, nullptr}};

// Options that are attributes of `sys`.
constexpr std::pair<std::string_view, const char*> kAttributes[] = {
    {"argv", "argv"},
    {"base_exec_prefix", "base_exec_prefix"},
    {"base_executable", "_base_executable"},
    {"base_prefix", "base_prefix"},
    {"exec_prefix", "exec_prefix"},
    {"executable", "executable"},
    {"module_search_paths", "path"},
    {"orig_argv", "orig_argv"},
    {"platlibdir", "platlibdir"},
    {"prefix", "prefix"},
    {"pycache_prefix", "pycache_prefix"},
    {"stdlib_dir", "_stdlib_dir"},
    {"warnoptions", "warnoptions"},
    {"xoptions", "_xoptions"}};

const char* version = "";
const char* copyright = "";
const char* platform = "";
wchar_t* executable = nullptr;
wchar_t* prefix = nullptr;
wchar_t* exec_prefix = nullptr;

// The text of an attribute of `sys`, which then lasts as long as the process.
Result<const char*> keep_text(Thread& thread, Value name) {
  const Value found = find_name(sys_dict, name);
  const Value kept = found.is_str() ? Ref(found).leak() : ""_name;
  return KR_TRY(str_text(thread, kept)).data();
}

// The same, in wide characters.
wchar_t* keep_wide_text(Value name) {
  const Value found = find_name(sys_dict, name);
  return wcsdup(found.is_str() ? str_to_wide(found).c_str() : L"");
}

Ref read_option(Thread& thread, std::string_view option) {
  for (const Flag& flag : kFlags) {
    if (flag.option != nullptr && option == flag.option) {
      const int64_t level = option_level(flag.name);
      return flag.form == Form::kNumber
                 ? Value::from_small_int(level)
                 : Value::from_bool((level > 0) == (flag.form == Form::kTruth));
    }
  }
  for (const auto& [known, attribute] : kAttributes) {
    if (option == known) {
      return KR_TRY(sys_attribute(thread, attribute)).or_else(None);
    }
  }
  if (option == "int_max_str_digits") {
    return make_int(thread, world().most_int_digits);
  }
  if (option == "filesystem_encoding") {
    return make_str(thread, Py_FileSystemDefaultEncoding);
  }
  if (option == "filesystem_errors") {
    return make_str(thread, Py_FileSystemDefaultEncodeErrors);
  }
  return raise(thread, ValueError, "unknown config option name: {}", option);
}

}  // namespace

Status krait::cpython::start_settings(Thread& thread) {
  const Ref sys = KR_TRY(import_module(thread, "sys"));
  if (!sys.is<Module>()) {
    return raise(thread, RuntimeError, "sys.modules['sys'] is not a module");
  }
  sys_dict = Ref(sys.as<Module>().attributes).leak();
  version = KR_TRY(keep_text(thread, "version"_name));
  copyright = KR_TRY(keep_text(thread, "copyright"_name));
  platform = KR_TRY(keep_text(thread, "platform"_name));
  executable = keep_wide_text("executable"_name);
  prefix = keep_wide_text("prefix"_name);
  exec_prefix = keep_wide_text("exec_prefix"_name);
  for (const Flag& flag : kFlags) {
    if (flag.variable != nullptr) {
      *flag.variable = static_cast<int>(option_level(flag.name));
    }
  }
  return Ok;
}

const char* Py_GetVersion() {
  return version;
}

const char* Py_GetCopyright() {
  return copyright;
}

const char* Py_GetPlatform() {
  return platform;
}

const char* Py_GetCompiler() {
  const char* const start = std::strrchr(version, '[');
  return start != nullptr ? start : "";
}

uint32_t pack_full_version(int major, int minor, int micro, int level, int serial) {
  return Py_PACK_FULL_VERSION(static_cast<uint32_t>(major), minor, micro, level, serial);
}

uint32_t pack_version(int major, int minor) {
  return pack_full_version(major, minor, 0, 0, 0);
}

wchar_t* Py_GetProgramFullPath() {
  return executable;
}

wchar_t* Py_GetPrefix() {
  return prefix;
}

wchar_t* Py_GetExecPrefix() {
  return exec_prefix;
}

char* Py_GETENV(const char* name) {
  return Py_IgnoreEnvironmentFlag == 0 ? std::getenv(name) : nullptr;
}

PyObject* PyConfig_Get(const char* name) {
  return api([&](Thread& thread) { return read_option(thread, name); });
}

int PyConfig_GetInt(const char* name, int* result) {
  return api([&](Thread& thread) -> Status {
    const Ref value = KR_TRY(read_option(thread, name));
    if (!value.is_int()) {
      return raise(thread, TypeError, "config option {} is not an int", name);
    }
    *result = KR_TRY(to_c_int(thread, value));
    return Ok;
  });
}

// A field of -1 is left for the command line and the environment to decide.
void PyConfig_InitPythonConfig(PyConfig* config) {
  *config = {};
  for (int* const field :
       {&config->use_environment, &config->install_signal_handlers, &config->code_debug_ranges,
        &config->parse_argv, &config->site_import, &config->write_bytecode,
        &config->user_site_directory, &config->configure_c_stdio, &config->buffered_stdio,
        &config->use_frozen_modules, &config->pathconfig_warnings}) {
    *field = 1;
  }
  for (int* const field : {&config->dev_mode, &config->use_hash_seed, &config->faulthandler,
                           &config->tracemalloc, &config->perf_profiling, &config->remote_debug,
                           &config->import_time, &config->int_max_str_digits, &config->cpu_count}) {
    *field = -1;
  }
}

// No function here gives a configuration any memory to own.
void PyConfig_Clear(PyConfig* /*config*/) {}

// Initializing a module that is a plugin, and saying clearly why one cannot be used.
#include "checking.h"
#include "files.h"
#include "import/import.h"
#include "reports/reports.h"

namespace krait {
namespace {

constexpr KrService kModuleService = KR_MODULE_SERVICE;

// `cause` may be null.
Error refuse(Thread& thread, Value module, const std::string& file, const std::string& reason,
             Value cause = {}) {
  const std::string message = reason.starts_with(file) ? reason : file + ": " + reason;
  const Ref error = KR_TRY(
      call(thread, builtin_exception(ImportError), {KR_TRY(str_from_system(thread, message))}));
  KR_TRY(set_attribute(thread, error, "name"_name,
                       KR_TRY(find_attribute(thread, module, "__name__"_name)).or_else(None)));
  KR_TRY(set_attribute(thread, error, "path"_name, KR_TRY(str_from_system(thread, file))));
  KR_TRY(cause ? set_attribute(thread, error, "__cause__"_name, cause) : Ok);
  raise_exception(thread, error);
  return {};
}

// The loader would only name the first of CPython's functions that it cannot find.
std::string reason_for_not_loading(const std::string& file) {
  const bool is_cpythons = read_file(file).value_or("").find("PyInit_") != std::string::npos;
  return is_cpythons ? "it was built for CPython, whose C API Krait lacks"
                     : runtime.host->last_error();
}

bool is_kraits_own(const std::string& file) {
  return file.starts_with(std::string(runtime.launch->prefix) + "/lib/krait/modules/");
}

// The SDK's wrapper lets no C++ exception out, but a plugin that is written without it may.
bool run_initializer(Thread& thread, const KrModuleService& service, Value module) {
  try {
    return service.initialize(&thread, module) && !is_raising(thread);
  } catch (...) {
    raise_cpp_exception(thread);
    return false;
  }
}

}  // namespace

Status initialize_plugin(Thread& thread, Value module, const std::string& file) {
  const auto* service = static_cast<const KrModuleService*>(
      runtime.host->find_service(file.c_str(), &kModuleService));
  if (service == nullptr || service->initialize == nullptr) {
    return refuse(thread, module, file,
                  service == nullptr ? reason_for_not_loading(file) : "it has no initializer");
  }
  if (!is_kraits_own(file)) {
    runtime.has_foreign_code = true;
    KR_TRY(runtime.options.checks_modules ? check_module(thread, file) : Ok);
  }
  if (run_initializer(thread, *service, module)) {
    return Ok;
  }
  if (!is_raising(thread)) {
    return refuse(thread, module, file, "its initializer failed, and raised nothing");
  }
  KR_TRY(Status(is_raising(thread, Exception)));  // Ctrl-C and sys.exit go on as they are
  const Ref cause = take_exception(thread);
  return refuse(thread, module, file,
                std::string("its initializer failed with ") + class_of(cause).display_name + ": " +
                    text_or(thread, cause, "?"),
                cause);
}

}  // namespace krait

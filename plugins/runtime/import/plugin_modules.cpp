// Initializing a module that is a plugin, and saying clearly why one cannot be used.
#include "checking.h"
#include "import/import.h"
#include "reports/reports.h"

namespace krait {
namespace {

constexpr KrService kModuleService = KR_MODULE_SERVICE;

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

Error refuse_file(Thread& thread, Value name, const std::string& file, const std::string& reason,
                  Value cause) {
  const std::string message = reason.starts_with(file) ? reason : file + ": " + reason;
  const Ref error = KR_TRY(
      call(thread, builtin_exception(ImportError), {KR_TRY(str_from_system(thread, message))}));
  KR_TRY(set_attribute(thread, error, "name"_name, name));
  KR_TRY(set_attribute(thread, error, "path"_name, KR_TRY(str_from_system(thread, file))));
  KR_TRY(cause ? set_attribute(thread, error, "__cause__"_name, cause) : Ok);
  raise_exception(thread, error);
  return {};
}

Error blame_initializer(Thread& thread, Value name, const std::string& file) {
  KR_TRY(Status(is_raising(thread, Exception)));
  const Ref cause = take_exception(thread);
  return refuse_file(thread, name, file,
                     std::string("its initializer failed with ") + class_of(cause).display_name +
                         ": " + text_or(thread, cause, "?"),
                     cause);
}

Status initialize_plugin(Thread& thread, Value module, const std::string& file) {
  const Ref name = KR_TRY(find_attribute(thread, module, "__name__"_name)).or_else(None);
  const auto* service = static_cast<const KrModuleService*>(
      runtime.host->find_service(file.c_str(), &kModuleService));
  if (service == nullptr || service->initialize == nullptr) {
    return refuse_file(thread, name, file,
                       service == nullptr ? runtime.host->last_error() : "it has no initializer");
  }
  if (!is_kraits_own(file)) {
    runtime.has_foreign_code = true;
    KR_TRY(runtime.options.checks_modules ? check_module(thread, file) : Ok);
  }
  if (run_initializer(thread, *service, module)) {
    return Ok;
  }
  return is_raising(thread)
             ? blame_initializer(thread, name, file)
             : refuse_file(thread, name, file, "its initializer failed, and raised nothing");
}

}  // namespace krait

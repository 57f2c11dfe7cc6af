// Starting Python's library.
#include <filesystem>

#include "import/import.h"
#include "lifecycle/lifecycle.h"
#include "sys/remote.h"

namespace krait {
namespace {

Status fill_search_path(Thread& thread) {
  const Ref path = KR_TRY(required_sys_attribute(thread, "path"));
  const auto add = [&](std::string_view folder) -> Status {
    return list_append(thread, path, KR_TRY(str_from_system(thread, folder)));
  };
  for (const std::string& entry : runtime.options.search_path) {
    std::error_code ignored;
    KR_TRY(add((std::filesystem::current_path(ignored) / entry).native()));
  }
  return runtime.library.empty() ? Ok : add(runtime.library);
}

// Returns the module `_krait_startup`. Nothing of the user's has run by then.
Ref import_boot_modules(Thread& thread) {
  KR_TRY(start_importlib(thread));
  Ref startup = KR_TRY(import_module(thread, "_krait_startup"));
  KR_TRY(call_method(thread, "prepare"_name, {startup}));
  return startup;
}

}  // namespace

Status start_library(Thread& thread) {
  KR_TRY(fill_search_path(thread));
  if (runtime.library.empty()) {
    return Ok;
  }
  // No collection runs until these objects are exempt, though the built-in types may have made one
  // due.
  world().allocations_left = INT32_MAX;
  __atomic_fetch_and(&thread.interrupts, ~kCollectionDue, __ATOMIC_RELAXED);
  is_booting = true;
  const Ref startup = import_boot_modules(thread);
  is_booting = false;
  KR_TRY(Value(startup));
  // The built-in types and the boot modules last as long as the process, and would be most of what
  // a short program's collections visit. `gc.get_referrers` should still see into these dicts.
  exempt_from_collection({runtime.modules, runtime.sys, globals_of(world().builtins)});
  KR_TRY(call_method(thread, "start"_name,
                     {startup, Value::from_bool(runtime.options.is_unbuffered)}));
  KR_TRY(listen_for_wake_ups(thread));
  open_mailbox(thread);
  return Ok;
}

}  // namespace krait

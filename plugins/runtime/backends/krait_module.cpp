// The module `_krait`, on which the package `krait` is built.
#include <krait/system.h>

#include "backends/backends.h"
#include "import/import.h"

namespace krait {
namespace {

Ref list_backends(Thread& thread) {
  Ref list = KR_TRY(make_list(thread, {}));
  for (const std::string& name : backend_names()) {
    KR_TRY(list_append(thread, list, KR_TRY(str_from_system(thread, name))));
  }
  return list;
}

Status choose(Thread& thread, SystemText name, Code* code) {
  use_backend(KR_TRY(load_backend(thread, name.text)), code);
  return Ok;
}

Ref describe_plugin(Thread& thread, const KrPlugin& plugin, const std::string& file) {
  const Ref services = KR_TRY(make_list(thread, {}));
  for (const KrService* service : std::span(plugin.provided, plugin.provided_count)) {
    KR_TRY(list_append(thread, services, KR_TRY(make_str(thread, service->id))));
  }
  return make_tuple(
      thread, {KR_TRY(make_str(thread, plugin.name)), KR_TRY(make_str(thread, plugin.version)),
               services, KR_TRY(str_from_system(thread, file))});
}

Ref list_plugins(Thread& thread) {
  using Loaded = std::vector<std::pair<const KrPlugin*, std::string>>;
  Loaded loaded;
  const auto collect = [](const KrPlugin* plugin, const char* file, void* context) {
    static_cast<Loaded*>(context)->emplace_back(plugin, file);
  };
  runtime.host->list_loaded(collect, &loaded);
  Ref list = KR_TRY(make_list(thread, {}));
  for (const auto& [plugin, file] : loaded) {
    KR_TRY(list_append(thread, list, KR_TRY(describe_plugin(thread, *plugin, file))));
  }
  return list;
}

Ref operations(Thread& thread, Code& code) {
  const auto describe = optional_entry(*chosen_backend(code), &KrBackend::describe);
  return describe != nullptr ? Ref::adopt(describe(&thread, &code)) : Ref(None);
}

Ref overloads_of(Thread& thread, Value function) {
  const KrClosureSpec* spec = closure_spec(function);
  const bool knows = spec != nullptr && spec->list_overloads != nullptr;
  return knows ? Ref::adopt(spec->list_overloads(&thread, spec->data)) : Ref(None);
}

}  // namespace

KR_BUILTIN_MODULE(_krait, module) {
  module.function("backends()", "Return the names of the backends.", named<list_backends>);
  module.function("current_backend()", "Return the name of the backend for unpinned code.",
                  [] { return name_of(*world().backend); });
  module.function("backend_for(code, /)", "Return the name of the backend for this code.",
                  [](Code& code) { return name_of(*chosen_backend(code)); });
  module.function("use_backend(name, /)", "Choose the backend for unpinned code.",
                  [](Thread& thread, SystemText name) { return choose(thread, name, nullptr); });
  module.function(
      "pin(name, code, /)", "Choose the backend for this code.",
      [](Thread& thread, SystemText name, Code& code) { return choose(thread, name, &code); });
  module.function("unpin(code, /)", "Undo pin().", [](Code& code) { use_backend(nullptr, &code); });
  module.function("plugins()", "Return (name, version, services, file) for each loaded plugin.",
                  named<list_plugins>);
  module.function("stats()", "Return the backends' tables of statistics, by name.",
                  named<gather_statistics>);
  module.function("operations(code, /)", "Return what its backend has made of the code, or None.",
                  named<operations>);
  module.function("overloads(function, /)",
                  "Return (annotated signature, doc) for each overload of a binding, or None.",
                  named<overloads_of>);
  module.function("c_api()",
                  "Load CPython's C API, and return its module; or None if it is missing.",
                  named<load_c_api>);
#ifdef KRAIT_SANITIZE
  module.function(
      "fail_allocation(n, /)",
      "Have the nth allocation from now fail, or none for 0. Return what was left of the last n.",
      [](int64_t count) { return std::exchange(world().allocations_until_failure, count); });
#endif
}

}  // namespace krait

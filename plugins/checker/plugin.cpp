// `-X checked`. A module reaches the services through pointers that the core fills in, so it can be
// checked as it is: this points them at tables that tell the ledger of each call.
#include <layouts/checker.h>

#include "calls.h"
#include "gil.h"

namespace krait::checker {
namespace {

// The time that the module spends in a service, which lies between two stretches.
class Pause {
 public:
  explicit Pause(const char* service) {
    insist_on_gil(service);
    ledger_ = std::exchange(running_ledger, nullptr);
    if (ledger_ != nullptr) {
      ledger_->end_stretch();
    }
  }
  Pause(const Pause&) = delete;
  ~Pause() {
    if (ledger_ != nullptr) {
      ledger_->start_stretch();
    }
    running_ledger = ledger_;
  }

  void stop_counting() const {
    if (ledger_ != nullptr) {
      ledger_->stop_counting();
    }
  }

  // `Declared` is the result's C++ type, which says who owns it.
  template <class Declared, class T>
  void note_result(const T& result) const {
    if (ledger_ == nullptr) {
      return;
    }
    if constexpr (std::is_same_v<Declared, Ref>) {
      ledger_->give(result);
    } else if constexpr (std::is_same_v<Declared, Value>) {
      ledger_->lend(result);
    } else if constexpr (std::is_same_v<Declared, Items>) {
      for (const Value item : Items(result.values, result.count)) {
        ledger_->lend(item);
      }
    }
  }

 private:
  Ledger* ledger_;
};

template <auto& kTable, auto kEntry, class Declared, detail::Literal kName>
struct Relay;

template <auto& kTable, class Table, class R, class... Parameters,
          R (*Table::*kEntry)(Parameters...), class Declared, detail::Literal kName>
struct Relay<kTable, kEntry, Declared, kName> {
  static R entry(Parameters... arguments) {
    const Pause pause(kName.text);
    if constexpr (std::is_void_v<R>) {
      (kTable->*kEntry)(arguments...);
    } else {
      const R result = (kTable->*kEntry)(arguments...);
      pause.note_result<Declared>(result);
      return result;
    }
  }
};

KrValue make_checked_type(KrThread* thread, const KrTypeSpec* spec) {
  const Pause pause("make_type");
  const Value type = make_type(*thread, spec);
  if (type) {
    native_types.push_back({type, spec->data_size, spec->traverse});
  }
  return type;
}

bool next_entry(KrValue dict, size_t* cursor, KrValue* key, KrValue* value) {
  const Pause pause("dict_next");
  const bool has_one = dict_next(dict, cursor, key, value);
  if (has_one) {
    pause.note_result<Value>(*key);
    pause.note_result<Value>(*value);
  }
  return has_one;
}

char* resize_checked_bytes(KrThread* thread, KrValue* bytes, size_t size) {
  const Pause pause("resize_bytes");
  pause.stop_counting();
  return resize_bytes(*thread, bytes, size);
}

constexpr KrObjectsService kObjects = [] {
#define KR_FUNCTION(result, name, parameters, arguments) \
  Relay<objects_service, &KrObjectsService::name, result, #name>::entry,
  KrObjectsService table{
      KR_OBJECTS_SERVICE,
#include <krait/abi/objects.def>
  };
#undef KR_FUNCTION
  table.make_type = make_checked_type;
  table.dict_next = next_entry;
  table.resize_bytes = resize_checked_bytes;
  table.define_function = [](KrThread* thread, KrValue owner, const KrFunctionSpec* spec) {
    const Pause pause("define_function");
    return define_checked_function(thread, owner, spec);
  };
  return table;
}();

constexpr KrRuntimeService kRuntime = [] {
#define KR_FUNCTION(result, name, parameters, arguments) \
  Relay<runtime_service, &KrRuntimeService::name, result, #name>::entry,
  KrRuntimeService table{
      KR_RUNTIME_SERVICE,
#include <krait/abi/runtime.def>
  };
#undef KR_FUNCTION
  table.release_gil = step_aside;
  table.acquire_gil = step_back;
  return table;
}();

void watch(const KrPlugin* plugin) {
  for (const KrRequirement& need : std::span(plugin->required, plugin->required_count)) {
    if (*need.table == objects_service) {
      *need.table = &kObjects;
    } else if (*need.table == runtime_service) {
      *need.table = &kRuntime;
    }
  }
}

const CheckerService service{KR_CHECKER_SERVICE, watch};
const KrService* const provided[] = {&service.service};
const KrRequirement required[] = {require_objects(), require_runtime()};

}  // namespace
}  // namespace krait::checker

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "checker",
                                      .version = KRAIT_VERSION,
                                      .provided = krait::checker::provided,
                                      .provided_count = std::size(krait::checker::provided),
                                      .required = krait::checker::required,
                                      .required_count = std::size(krait::checker::required)};

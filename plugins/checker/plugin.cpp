// `-X checked`. A module reaches the services through pointers that the core fills in, so it can be
// checked as it is: this points them at tables that tell the ledger of each call.
#include <layouts/checker.h>
#include <layouts/id.h>
#include <layouts/internals.h>

#include "backends.h"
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

  // The references in a new closure's data are no longer the module's to account for.
  KrClosureSpec take_data(const KrClosureSpec* given) const {
    const KrClosureSpec spec = at_full_size(given);
    if (ledger_ != nullptr) {
      ledger_->take_holdings(spec);
    }
    return spec;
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

// The list keeps even a heap type for good.
void remember_type(Value type, const KrTypeSpec& spec) {
  if (type) {
    const bool has_traverse = spec.size >= offsetof(KrTypeSpec, destroy);
    kr_retain(type);
    native_types.push_back({type, spec.data_size, has_traverse ? spec.traverse : nullptr});
  }
}

KrValue make_checked_type(KrThread* thread, const KrTypeSpec* spec) {
  const Pause pause("make_type");
  const Value type = make_type(*thread, spec);
  remember_type(type, *spec);
  return type;
}

KrValue make_checked_heap_type(KrThread* thread, const KrTypeSpec* spec) {
  const Pause pause("make_heap_type");
  Ref type = make_heap_type(*thread, spec);
  remember_type(type, *spec);
  pause.note_result<Ref>(type);
  return type.leak();
}

bool define_checked_function(KrThread* thread, KrValue owner, const KrFunctionSpec* spec) {
  const Pause pause("define_function");
  const KrClosureSpec bare{sizeof bare, spec->role, spec->signature, spec->doc};
  Result<KrClosureSpec> checked = stand_in_for(*thread, owner, bare, spec->body);
  return checked.ok() && define_closure(*thread, owner, &checked.value()).ok();
}

bool define_checked_closure(KrThread* thread, KrValue owner, const KrClosureSpec* given) {
  const Pause pause("define_closure");
  Result<KrClosureSpec> checked = stand_in_for(*thread, owner, pause.take_data(given));
  return checked.ok() && define_closure(*thread, owner, &checked.value()).ok();
}

KrValue make_checked_closure(KrThread* thread, KrValue owner, const KrClosureSpec* given) {
  const Pause pause("make_closure");
  Result<KrClosureSpec> checked = stand_in_for(*thread, owner, pause.take_data(given));
  Ref closure = checked.ok() ? make_closure(*thread, owner, &checked.value()) : Ref();
  pause.note_result<Ref>(closure);
  return closure.leak();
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
  table.make_heap_type = make_checked_heap_type;
  table.define_function = define_checked_function;
  table.define_closure = define_checked_closure;
  table.make_closure = make_checked_closure;
  table.visit_kept_value = [](KrVisitor* visitor, KrValue value) {
    if (!is_ledger_looking) {
      visit_kept_value(visitor, value);
    }
  };
  table.closure_spec = [](KrValue value) { return spec_behind(closure_spec(value)); };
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

const CheckerService service{KR_CHECKER_SERVICE, watch, watch_backends};
const KrService* const provided[] = {&service.service};
const KrRequirement required[] = {require_objects(), require_execution(), require_internals(),
                                  require_runtime()};

}  // namespace
}  // namespace krait::checker

KR_EXPORT const KrPlugin krait_plugin{.abi_version = KR_ABI_VERSION,
                                      .size = sizeof(KrPlugin),
                                      .name = "checker",
                                      .version = KRAIT_VERSION,
                                      .layout_id = KRAIT_LAYOUT_ID,
                                      .provided = krait::checker::provided,
                                      .provided_count = std::size(krait::checker::provided),
                                      .required = krait::checker::required,
                                      .required_count = std::size(krait::checker::required)};

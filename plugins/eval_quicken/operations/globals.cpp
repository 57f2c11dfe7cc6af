// Global and built-in names. A dict's version stands for its keys and their places, and belongs to
// no other dict. So one comparison proves both that the frame has the same globals as before, and
// that the name is still at its index, whatever has been assigned to it since.
#include "operations/namespaces.h"
#include "operations/operations.h"
#include "settings.h"

namespace krait::quicken {
namespace {

// At the top level of a module, LOAD_NAME and STORE_NAME reach the globals too.
KR_ALWAYS_INLINE bool is_at_module_level(Machine& machine) {
  return Value(machine.frame->locals) == Value(machine.frame->globals);
}

struct NameCache {
  uint64_t version;  // of the globals
  KrValue* place;    // in the dict that has the name
};

template <bool kIsName>
KR_ALWAYS_INLINE bool has_cached_globals(Machine& machine, const NameCache& cache) {
  return globals(machine).version == cache.version && (!kIsName || is_at_module_level(machine));
}

// Null if the frame's namespaces allow a cache.
const char* find_obstacle(Machine& machine, bool is_name) {
  if (is_name && !is_at_module_level(machine)) {
    return "it is in a class body, or in exec() with locals of its own";
  }
  return is_plain_namespace(machine.frame->globals)
             ? nullptr
             : "the globals are a subclass of dict, or have a key that is no str";
}

Value current_name(Machine& machine) {
  const Site& site = machine.site();
  return machine.frame->code
      ->names[site.opcode == KR_LOAD_GLOBAL ? site.argument >> 1 : site.argument];
}

// Each `widen` fills the cache; or returns false, and leaves it as it was. So a site follows a
// module that gains names, and no new name counts against its guess.
template <bool kIsName>
struct LoadFromModule {
  static constexpr const char* kName = kIsName ? "LOAD_NAME_MODULE" : "LOAD_GLOBAL_MODULE";
  static constexpr Form kForms = kToLocal | kForCall;
  using Cache = NameCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    return has_cached_globals<kIsName>(self, cache) ? self.finish(retained(*cache.place))
                                                    : kDeclined;
  }

  static bool widen(Machine& machine, Cache& cache) {
    const int64_t index = find_obstacle(machine, kIsName) == nullptr
                              ? dict_index_of(globals(machine), current_name(machine))
                              : -1;
    if (index >= 0) {
      cache = {keys_version(globals(machine)), &globals(machine).entries[index].value};
    }
    return index >= 0;
  }
};

// The globals' version shows that none has come to shadow the name.
template <bool kIsName>
struct LoadBuiltin {
  static constexpr const char* kName = kIsName ? "LOAD_NAME_BUILTIN" : "LOAD_GLOBAL_BUILTIN";
  static constexpr Form kForms = kToLocal | kForCall;
  struct Cache : NameCache {
    uint64_t builtins_version;
  };
  KR_OPERATION run(auto& self, const Cache& cache) {
    const Value dict = builtins(self);
    if (!has_cached_globals<kIsName>(self, cache) || !is_exactly<Dict>(dict) ||
        dict.as<Dict>().version != cache.builtins_version) {
      return kDeclined;
    }
    return self.finish(retained(*cache.place));
  }

  static bool widen(Machine& machine, Cache& cache) {
    const Value dict = builtins(machine);
    if (find_obstacle(machine, kIsName) != nullptr || !is_plain_namespace(dict) ||
        dict_index_of(globals(machine), current_name(machine)) >= 0) {
      return false;
    }
    const int64_t index = dict_index_of(dict.as<Dict>(), current_name(machine));
    if (index >= 0) {
      cache = {{keys_version(globals(machine)), &dict.as<Dict>().entries[index].value},
               keys_version(dict.as<Dict>())};
    }
    return index >= 0;
  }
};

template <bool kIsName>
struct StoreInModule {
  static constexpr const char* kName = kIsName ? "STORE_NAME_MODULE" : "STORE_GLOBAL_MODULE";
  static constexpr Form kForms = kConstantA | kOwnedA;
  using Cache = NameCache;
  KR_OPERATION run(auto& self, const Cache& cache) {
    if (!has_cached_globals<kIsName>(self, cache)) {
      return kDeclined;
    }
    self.drop(std::exchange(*cache.place, self.take_a()));
    return self.proceed();
  }

  // The generic store tells the name's watchers, and after that it has none.
  static bool widen(Machine& machine, Cache& cache) {
    return !is_name_watched(globals(machine), current_name(machine)) &&
           LoadFromModule<kIsName>::widen(machine, cache);
  }
};

template <class Definition>
Choice choose_if_found(Machine& machine, const char* failure) {
  typename Definition::Cache cache{};
  return Definition::widen(machine, cache) ? choose<Definition>(cache) : give_up(failure);
}

template <bool kIsName>
Choice choose_load(Machine& machine) {
  if (const char* obstacle = find_obstacle(machine, kIsName)) {
    return give_up(obstacle);
  }
  if (NameCache cache{}; LoadFromModule<kIsName>::widen(machine, cache)) {
    return choose<LoadFromModule<kIsName>>(cache);
  }
  return is_plain_namespace(builtins(machine))
             ? choose_if_found<LoadBuiltin<kIsName>>(machine, "it is not defined")
             : give_up("the builtins are no plain dict, or have a key that is no str");
}

template <bool kIsName>
Choice choose_store(Machine& machine) {
  if (const char* obstacle = find_obstacle(machine, kIsName)) {
    return give_up(obstacle);
  }
  const bool is_watched = is_name_watched(globals(machine), current_name(machine));
  return choose_if_found<StoreInModule<kIsName>>(
      machine, is_watched ? "compiled code took it for a constant"
                          : "it is not defined before this assignment");
}

}  // namespace

Choice choose_load_global(Machine& machine, Site& site) {
  if (site.opcode == KR_LOAD_NAME) {
    return choose_load<true>(machine);
  }
  const bool is_indexed = settings.indexes_globals && find_obstacle(machine, false) == nullptr;
  return is_indexed ? choose_indexed_global(machine, current_name(machine))
                    : choose_load<false>(machine);
}

Choice choose_store_global(Machine& machine, Site& site) {
  return site.opcode == KR_STORE_NAME ? choose_store<true>(machine) : choose_store<false>(machine);
}

}  // namespace krait::quicken

// Global and built-in names. A dict's version stands for its keys and their places, and belongs to
// no other dict. So one comparison proves both that the frame has the same globals as before, and
// that the name is still at its index, whatever has been assigned to it since.
#include "operations/namespaces.h"
#include "operations/operations.h"
#include "settings.h"

namespace krait::quicken {
namespace {

// At the top level of a module, LOAD_NAME and STORE_NAME reach the globals too.
KR_ALWAYS_INLINE bool is_at_module_level() {
  return Value(frame->locals) == Value(frame->globals);
}

template <bool kIsName>
KR_ALWAYS_INLINE bool has_cached_globals() {
  return globals().version == ip->version && (!kIsName || is_at_module_level());
}

// Null if the frame's namespaces allow a cache.
const char* find_obstacle(bool is_name) {
  if (is_name && !is_at_module_level()) {
    return "the namespace of a class or of exec()";
  }
  return is_plain_namespace(frame->globals) ? nullptr : "globals that are no plain dict of names";
}

Value name_of(const Site& site) {
  return frame->code->names[site.opcode == KR_LOAD_GLOBAL ? site.argument >> 1 : site.argument];
}

// This and the next fill the operation's cache; or return false, and leave it as it was. So a site
// follows a module that gains names, and no new name counts against its guess.
template <bool kIsName>
bool cache_global(const Site& site) {
  const int64_t index =
      find_obstacle(kIsName) == nullptr ? dict_index_of(globals(), name_of(site)) : -1;
  if (index >= 0) {
    ip->version = keys_version(globals());
    ip->place = &globals().entries[index].value;
  }
  return index >= 0;
}

template <bool kIsName>
bool cache_builtin(const Site& site) {
  if (find_obstacle(kIsName) != nullptr || !is_plain_namespace(builtins()) ||
      dict_index_of(globals(), name_of(site)) >= 0) {
    return false;
  }
  Dict& dict = builtins().as<Dict>();
  const int64_t index = dict_index_of(dict, name_of(site));
  if (index >= 0) {
    ip->version = keys_version(globals());
    ip->constant.bits = keys_version(dict);
    ip->place = &dict.entries[index].value;
  }
  return index >= 0;
}

template <bool kIsName>
struct LoadFromModule {
  static constexpr const char* kName = kIsName ? "LOAD_NAME_MODULE" : "LOAD_GLOBAL_MODULE";
  static constexpr Form kForms = kToLocal | kForCall;
  static bool widen(const Site& site) { return cache_global<kIsName>(site); }
  KR_OPERATION run(auto self) {
    if (!has_cached_globals<kIsName>()) {
      return kDeclined;
    }
    return self.finish(retained(*ip->place));
  }
};

// The globals' version shows that none has come to shadow the name. That of the builtins lies where
// other operations have their constant.
template <bool kIsName>
struct LoadBuiltin {
  static constexpr const char* kName = kIsName ? "LOAD_NAME_BUILTIN" : "LOAD_GLOBAL_BUILTIN";
  static constexpr Form kForms = kToLocal | kForCall;
  static bool widen(const Site& site) { return cache_builtin<kIsName>(site); }
  KR_OPERATION run(auto self) {
    const Value dict = builtins();
    if (!has_cached_globals<kIsName>() || !is_exactly<Dict>(dict) ||
        dict.as<Dict>().version != ip->constant.bits) {
      return kDeclined;
    }
    return self.finish(retained(*ip->place));
  }
};

template <bool kIsName>
struct StoreInModule {
  static constexpr const char* kName = kIsName ? "STORE_NAME_MODULE" : "STORE_GLOBAL_MODULE";
  static constexpr Form kForms = kConstantA | kOwnedA;
  static bool widen(const Site& site) { return cache_global<kIsName>(site); }
  KR_OPERATION run(auto self) {
    if (!has_cached_globals<kIsName>()) {
      return kDeclined;
    }
    drop(std::exchange(*ip->place, self.take_a()));
    return self.proceed();
  }
};

template <bool kIsName>
Choice choose_load(const Site& site) {
  if (const char* obstacle = find_obstacle(kIsName)) {
    return give_up(obstacle);
  }
  if (cache_global<kIsName>(site)) {
    return choose<LoadFromModule<kIsName>>();
  }
  if (!is_plain_namespace(builtins())) {
    return give_up("builtins that are no plain dict of names");
  }
  return cache_builtin<kIsName>(site) ? choose<LoadBuiltin<kIsName>>()
                                      : give_up("an undefined name");
}

template <bool kIsName>
Choice choose_store(const Site& site) {
  if (const char* obstacle = find_obstacle(kIsName)) {
    return give_up(obstacle);
  }
  return cache_global<kIsName>(site) ? choose<StoreInModule<kIsName>>() : give_up("a new name");
}

}  // namespace

Choice choose_load_global(Site& site) {
  if (site.opcode == KR_LOAD_NAME) {
    return choose_load<true>(site);
  }
  const bool is_indexed = settings.indexes_globals && find_obstacle(false) == nullptr;
  return is_indexed ? choose_indexed_global(site, name_of(site)) : choose_load<false>(site);
}

Choice choose_store_global(Site& site) {
  return site.opcode == KR_STORE_NAME ? choose_store<true>(site) : choose_store<false>(site);
}

}  // namespace krait::quicken

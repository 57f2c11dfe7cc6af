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

template <bool kIsName>
struct LoadFromModule {
  static constexpr const char* kName = kIsName ? "LOAD_NAME_MODULE" : "LOAD_GLOBAL_MODULE";
  static constexpr Form kForms = kToLocal | kForCall;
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
  KR_OPERATION run(auto self) {
    if (!has_cached_globals<kIsName>()) {
      return kDeclined;
    }
    drop(std::exchange(*ip->place, self.take_a()));
    return self.proceed();
  }
};

// Null if the frame's namespaces allow a cache.
const char* find_obstacle(bool is_name) {
  if (is_name && !is_at_module_level()) {
    return "the namespace of a class or of exec()";
  }
  return is_plain_namespace(frame->globals) ? nullptr : "globals that are no plain dict of names";
}

// False if the dict lacks the name.
bool cache_entry(Dict& dict, Value name) {
  const int64_t index = dict_index_of(dict, name);
  ip->place = index >= 0 ? &dict.entries[index].value : nullptr;
  return index >= 0;
}

}  // namespace

Choice choose_load_global(Site& site) {
  const bool is_name = site.opcode == KR_LOAD_NAME;
  if (const char* obstacle = find_obstacle(is_name)) {
    return give_up(obstacle);
  }
  const Value name = frame->code->names[is_name ? site.argument : site.argument >> 1];
  if (settings.indexes_globals && !is_name) {
    return choose_indexed_global(site, name);
  }
  ip->version = keys_version(globals());
  if (cache_entry(globals(), name)) {
    return is_name ? choose<LoadFromModule<true>>() : choose<LoadFromModule<false>>();
  }
  if (!is_plain_namespace(builtins())) {
    return give_up("builtins that are no plain dict of names");
  }
  if (!cache_entry(builtins().as<Dict>(), name)) {
    return give_up("an undefined name");
  }
  ip->constant.bits = keys_version(builtins().as<Dict>());
  return is_name ? choose<LoadBuiltin<true>>() : choose<LoadBuiltin<false>>();
}

Choice choose_store_global(Site& site) {
  const bool is_name = site.opcode == KR_STORE_NAME;
  if (const char* obstacle = find_obstacle(is_name)) {
    return give_up(obstacle);
  }
  if (!cache_entry(globals(), frame->code->names[site.argument])) {
    return give_up("a new name");
  }
  ip->version = keys_version(globals());
  return is_name ? choose<StoreInModule<true>>() : choose<StoreInModule<false>>();
}

}  // namespace krait::quicken

// Quick paths for attributes and globals, with their inline caches.
#pragma once

#include "machine.h"

namespace cached {

// A site that meets several classes refills its cache from one table that all sites share.
[[gnu::noinline]] inline void refill(Site& site, Type& type, Value name, Access access) {
  static struct {
    uint64_t version;
    Value name;  // owned, so that no other name can come to have its address
    Place place;
  } table[2][512];
  auto& entry = table[static_cast<int>(access)][(type.version * 31 + name.bits / 16) % 512];
  if (entry.version != type.version || entry.name != name) {
    entry.version = watched_version(type);
    entry.place = find_place(type, name, access);
    replace(entry.name, name);
  }
  site.version = entry.version;
  site.place = entry.place;
}

// Where the owner keeps the attribute. Only a change of its class's version costs a lookup.
KR_ALWAYS_INLINE const Place& place_of(Machine& vm, Value owner, Access access) {
  Site& site = *vm.site;
  Type& type = class_of(owner);
  if (type.version != site.version) [[unlikely]] {
    const uint32_t name = access == Access::kLoad ? site.argument >> 1 : site.argument;
    refill(site, type, vm.frame->code->names[name], access);
  }
  return site.place;
}

KR_ALWAYS_INLINE bool has_word(Value owner, const Place& place) {
  return place.kind == Place::kInline ? place.index < owner.object()->inline_capacity
                                      : place.kind == Place::kSlot;
}

KR_ALWAYS_INLINE bool load_attribute(Machine& vm) {
  const Value owner = vm.top[-1];
  const Place& place = place_of(vm, owner, Access::kLoad);
  if (!has_word(owner, place) || !word_of(owner, place.word)) [[unlikely]] {
    return false;
  }
  vm.top[-1] = Ref(word_of(owner, place.word)).leak();
  vm.release(owner);
  return vm.proceed();
}

KR_ALWAYS_INLINE bool load_method(Machine& vm) {
  const Value owner = vm.top[-1];
  const Place& place = place_of(vm, owner, Access::kLoad);
  if (place.kind != Place::kMethod || has_dict(owner)) [[unlikely]] {
    return false;
  }
  vm.top[-1] = Ref(place.value).leak();
  *vm.top++ = owner;
  return vm.proceed();
}

KR_ALWAYS_INLINE bool store_attribute(Machine& vm) {
  const Value owner = vm.top[-1];
  const Place& place = place_of(vm, owner, Access::kStore);
  if (!has_word(owner, place)) [[unlikely]] {
    return false;
  }
  if (place.kind == Place::kInline && !word_of(owner, place.word)) {
    InlineValues(*owner.object()).note_added(place.index);
  }
  vm.top -= 2;
  vm.store(word_of(owner, place.word), vm.top[0]);
  vm.release(owner);
  return vm.proceed();
}

// False if the name is unbound, or if a namespace is no plain dict.
[[gnu::noinline]] inline bool find_global(Site& site, Value globals, Value builtins, Value name) {
  const auto is_plain = [](Value names) {
    return names.is_exact<Dict>() && names.as<Dict>().has_only_str_keys;
  };
  if (!is_plain(globals) || !is_plain(builtins)) {
    return false;
  }
  const bool is_builtin = !find_name(globals, name);
  Dict& owner = (is_builtin ? builtins : globals).as<Dict>();
  const int64_t index = dict_index_of(owner, name);
  if (index >= 0) {
    site.version = keys_version(globals.as<Dict>());
    site.builtins_version = is_builtin ? keys_version(owner) : 0;
    site.global = &owner.entries[index].value;
  }
  return index >= 0;
}

KR_ALWAYS_INLINE bool load_global(Machine& vm) {
  Site& site = *vm.site;
  const Value globals = vm.frame->globals;
  const Value builtins = Value(vm.frame->function).as<Function>().builtins;
  if (globals.as<Dict>().version != site.version ||
      (site.builtins_version != 0 &&
       !(builtins.is_exact<Dict>() && builtins.as<Dict>().version == site.builtins_version)))
      [[unlikely]] {
    if (!find_global(site, globals, builtins, vm.frame->code->names[site.argument >> 1])) {
      return false;
    }
  }
  vm.push(*site.global);
  if ((site.argument & 1) != 0) {
    vm.push({});
  }
  return vm.proceed();
}

}  // namespace cached

// A code object, decoded once. Each instruction becomes a site, which has room for a cache.
#pragma once

#include <layouts/internals.h>

#include <vector>

namespace cached {

using namespace krait;

extern const KrBackend backend;

struct Site : Instruction {
  uint32_t start;          // the position of its first prefix
  Site* target = nullptr;  // of a jump

  // The inline cache. It holds while the owner's class, or the dict of globals, has this version.
  uint64_t version = UINT64_MAX;
  Place place;  // of an attribute
  const KrValue* global = nullptr;
  uint64_t builtins_version = 0;  // zero if the name is no builtin
};

struct Decoded : KrCodeExtra {
  explicit Decoded(KrCode& code) : KrCodeExtra{code.extras, &backend}, at(code.unit_count) {
    destroy = [](KrCodeExtra* self) { delete static_cast<Decoded*>(self); };
    for (uint32_t position = 0; position < code.unit_count; position = sites.back().next()) {
      sites.push_back({decode_instruction(code.bytecode, position), position});
    }
    for (Site& site : sites) {
      at[site.start] = at[site.position] = &site;
    }
    for (Site& site : sites) {
      if (has_trait(site.opcode, KR_JUMPS_FORWARD | KR_JUMPS_BACKWARD)) {
        site.target = at[site.Instruction::target()];
      }
    }
    code.extras = this;
  }

  std::vector<Site> sites;
  std::vector<Site*> at;  // by position
};

// The code's entrance is a word that any backend may claim. It saves a search of `extras`.
inline Site* site_at(Code& code, uint32_t position) {
  if (code.entrance.owner != &backend) [[unlikely]] {
    KrCodeExtra* extra = code.extras;
    while (extra != nullptr && extra->owner != &backend) {
      extra = extra->next;
    }
    Decoded* decoded = extra != nullptr ? static_cast<Decoded*>(extra) : new Decoded(code);
    code.entrance = {&backend, decoded->at.data()};
  }
  return static_cast<Site**>(code.entrance.word)[position];
}

// Where the owner keeps the attribute. Only a change of its class's version costs a lookup.
KR_ALWAYS_INLINE const Place& place_of(Site& site, Value owner, Value name, Access access) {
  Type& type = class_of(owner);
  if (type.version != site.version) [[unlikely]] {
    site.version = watched_version(type);
    site.place = find_place(type, name, access);
  }
  return site.place;
}

// Null if the name is unbound, or if a namespace is no plain dict.
KR_ALWAYS_INLINE Value find_global(Site& site, const KrFrame& frame) {
  const Value builtins = Value(frame.function).as<Function>().builtins;
  if (!Value(frame.globals).is_exact<Dict>() || !builtins.is_exact<Dict>()) {
    return {};
  }
  Dict& first = Value(frame.globals).as<Dict>();
  Dict& second = builtins.as<Dict>();
  if (first.version != site.version ||
      (site.builtins_version != 0 && second.version != site.builtins_version)) [[unlikely]] {
    const Value name = frame.code->names[site.argument >> 1];
    Dict& owner = find_name(first, name) ? first : second;
    const int64_t index = dict_index_of(owner, name);
    if (index < 0 || !first.has_only_str_keys || !second.has_only_str_keys) {
      return {};
    }
    site.version = keys_version(first);
    site.builtins_version = &owner == &second ? keys_version(second) : 0;
    site.global = &owner.entries[index].value;
  }
  return *site.global;
}

}  // namespace cached

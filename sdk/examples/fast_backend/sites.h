// A code object, decoded once. Each instruction becomes a site, which has room for a cache.
#pragma once

#include <layouts/internals.h>
#include <semantics/semantics.h>

#include <vector>

namespace cached {

using namespace krait;

extern const KrBackend backend;

struct Site : Instruction {
  uint32_t start;  // the position of its first prefix
  semantics::Meaning meaning;
  const void* label = nullptr;  // of its path, in the loop
  Site* target = nullptr;       // of a jump
  Value constant;

  // The inline cache. It holds while the class, or the dict of globals, has this version.
  uint64_t version = UINT64_MAX;
  Place place;  // of an attribute; for a call of a class, its `value` is the `__init__`
  const KrValue* global = nullptr;
  uint64_t builtins_version = 0;  // zero if the name is no builtin
};

struct Decoded : KrCodeExtra {
  explicit Decoded(KrCode& code) : KrCodeExtra{code.extras, &backend}, at(code.unit_count) {
    destroy = [](KrCodeExtra* self) { delete static_cast<Decoded*>(self); };
    for (uint32_t position = 0; position < code.unit_count;) {
      const Instruction instruction = decode_instruction(code.bytecode, position);
      if (instruction.opcode != KR_NOT_TAKEN) {  // it is only there for debuggers
        sites.push_back({instruction, position, semantics::meaning_of(instruction.opcode)});
      }
      position = instruction.next();
    }
    uint32_t position = 0;
    for (Site& site : sites) {
      for (; position <= site.position; ++position) {
        at[position] = &site;
      }
    }
    for (Site& site : sites) {
      if (has_trait(site.opcode, KR_JUMPS_FORWARD | KR_JUMPS_BACKWARD)) {
        site.target = at[site.Instruction::target()];
      } else if (site.opcode == KR_LOAD_CONST) {
        site.constant = code.constants[site.argument];
      } else if (site.opcode == KR_LOAD_SMALL_INT) {
        site.constant = Value::from_small_int(site.argument);
      }
    }
    code.extras = this;
  }

  std::vector<Site> sites;
  std::vector<Site*> at;  // by position
};

inline Decoded* find_decoded(const KrCode& code) {
  KrCodeExtra* extra = code.extras;
  while (extra != nullptr && extra->owner != &backend) {
    extra = extra->next;
  }
  return static_cast<Decoded*>(extra);
}

// The code's entrance is a word that any backend may claim. It saves a search of `extras`.
KR_ALWAYS_INLINE bool is_claimed(const KrCode& code) {
  return static_cast<const Code&>(code).entrance.owner == &backend;
}

KR_ALWAYS_INLINE Site* site_at(const KrCode& claimed, uint32_t position) {
  return static_cast<Site**>(static_cast<const Code&>(claimed).entrance.word)[position];
}

}  // namespace cached

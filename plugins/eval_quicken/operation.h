// The register form of a code object.
//
// Portable bytecode moves every value through a stack. Here an operation names its operands and its
// result, so loads and stores of locals and constants mostly vanish:
//
//   LOAD_FAST x; LOAD_CONST 1; BINARY_OP +; STORE_FAST y      becomes      y = x + 1
//
// A register is a slot of the frame: a variable, or a temporary. Temporary number i lies where
// entry i of the portable stack would. It is owned, and its one reader releases it, so objects die
// when they would in the portable code.
#pragma once

#include <layouts/allocation.h>
#include <semantics/semantics.h>

namespace krait::quicken {

// Where an operation's operands come from, and what becomes of its result. An operand that is
// neither a constant nor owned is borrowed from its slot. A result with no bit is a temporary.
using Form = uint16_t;
inline constexpr Form kConstantA = 1 << 0;  // at most one operand is a constant
inline constexpr Form kConstantB = 1 << 1;
inline constexpr Form kConstantC = 1 << 2;
inline constexpr Form kOwnedA = 1 << 3;
inline constexpr Form kOwnedB = 1 << 4;
inline constexpr Form kOwnedC = 1 << 5;
inline constexpr Form kToLocal = 1 << 6;  // it replaces a variable's value
inline constexpr Form kDiscard = 1 << 7;
inline constexpr Form kJumpIfTrue = 1 << 8;
inline constexpr Form kJumpIfFalse = 1 << 9;
inline constexpr Form kForCall = 1 << 10;  // a second result, `self` or null, follows the first

inline constexpr Form kAnyConstant = kConstantA | kConstantB | kConstantC;
inline constexpr Form kAnyOwned = kOwnedA | kOwnedB | kOwnedC;
inline constexpr Form kAnyJump = kJumpIfTrue | kJumpIfFalse;
inline constexpr Form kAnyResult = kToLocal | kDiscard;

using Slot = uint16_t;
using Handler = void (*)();

// All that the hot path reads. Specializing rewrites the handler and the cache.
struct Operation {
  Handler handler;
  Slot result;
  Slot a;
  Slot b;
  Slot c;
  uint32_t position;  // of the portable instruction
  uint16_t index;     // an argument, or part of the cache
  Form form;
  Value constant;
  uint64_t version;  // of the type or the dict that the cache is about
  union {
    Operation* target;
    KrValue cached;  // borrowed from whatever `version` guards
    size_t entry;    // of a dict
    const Native* native;
    const Slot* variables;  // that an unpacking assigns
  };
};

// An entry of the portable stack whose value is still in a variable, or is a constant.
struct Deferred {
  Slot slot;
  bool is_constant;
  Slot variable;
  Value constant;
};

struct Specialization;

// The rest of what is known about an operation: how to put the frame into portable form there, and
// how its specializations have fared.
struct Site {
  KrOpcode opcode;
  uint32_t argument;
  uint32_t first_deferred;  // in Translation::deferred
  uint16_t deferred_count;
  uint16_t depth;    // of the portable stack, operands included
  uint16_t floor;    // its depth once the operands are consumed
  bool has_result;   // one result, which goes where the operation's form says
  bool is_boundary;  // before it runs, the frame is as it would be before its instruction
  const Specialization* fixed;

  uint8_t attempts = 0;    // to specialize
  uint32_t countdown = 2;  // generic executions before the next attempt
  const Specialization* specialization = nullptr;
  const char* failure = nullptr;    // why the last attempt failed
  const Type* last_type = nullptr;  // only ever compared, since it may have been freed
};

struct Translation : KrCodeExtra {
  static constexpr uint32_t kNotPlain = UINT32_MAX;

  // An operation at which the frame may be entered in portable form.
  struct Entry {
    uint32_t position;
    uint32_t operation;
  };

  // Null if there is no entry at this position.
  Operation* entry_at(uint32_t position);
  Site& site_of(const Operation& operation) { return sites[&operation - operations.data()]; }

  // How many arguments fill the parameters, if all are positional.
  uint32_t plain_argument_count = kNotPlain;
  uint32_t frame_words = 0;
  const Thread* trapped_for = nullptr;  // see hand_over.cpp
  std::vector<Operation> operations;    // empty if the frame has too many slots to name
  std::vector<Site> sites;
  std::vector<Deferred> deferred;
  std::vector<Entry> entries;
  std::vector<std::vector<Slot>> unpacked_variables;
};

extern const KrBackend backend;

// Null if the code has not been translated.
KR_ALWAYS_INLINE Translation* find_translation(const KrCode& code) {
  KrCodeExtra* extra = code.extras;
  while (extra != nullptr && extra->owner != &backend)
    [[unlikely]] {
      extra = extra->next;
    }
  return static_cast<Translation*>(extra);
}

// Translates the code, and leaves the result with it.
Translation& translate(KrCode& code);

}  // namespace krait::quicken

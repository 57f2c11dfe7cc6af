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

#include <memory>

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

struct PlaceList;

// All that the hot path reads. Specializing rewrites the handler and the cache.
struct Operation {
  struct General {
    uint32_t argument;  // the instruction's
    uint32_t patience;  // executions before the next attempt to specialize
  };

  Handler handler;
  Slot result;
  Slot a;
  Slot b;
  Slot c;
  uint32_t position;  // of the portable instruction
  uint16_t index;     // an argument, or part of the cache
  Form form;
  union {
    KrValue constant;
    Operation* callee;  // the first operation of the function that was called last
  };
  union {
    uint64_t version;  // of the type or the dict that the cache is about
    uint32_t key;      // as in ProvenFields
    General general;   // for an operation that takes any operands
  };
  union {
    Operation* target;
    KrValue cached;  // borrowed from whatever `version` guards
    KrValue* place;  // in a dict
    const Native* native;
    const Slot* variables;  // that an unpacking assigns
    PlaceList* places;
    semantics::Meaning meaning;
  };
};

// An entry of the portable stack whose value is still in a variable, or is a constant.
struct Deferred {
  Slot slot;
  bool is_constant;
  Slot variable;
  Value constant;

  bool operator==(const Deferred& other) const = default;
};

struct Specialization;

// The rest of what is known about an operation: how to put the frame into portable form there, and
// how its specializations have fared.
struct Site {
  const Specialization* specialization = nullptr;
  uint32_t argument;
  uint32_t first_deferred;  // in Translation::deferred
  uint32_t countdown;       // generic executions before the next attempt
  uint16_t depth;           // of the portable stack, operands included
  uint16_t floor;           // its depth once the operands are consumed
  uint16_t last_type = 0;   // a digest of its address, which is only ever compared
  KrOpcode opcode : 8;
  uint8_t deferred_count;
  uint8_t attempts = 0;
  uint8_t failure = 0;   // why the last attempt to specialize failed: see `reason_of`
  bool has_result : 1;   // one result, which goes where the operation's form says
  bool is_boundary : 1;  // before it runs, the frame is as it would be before its instruction
  bool was_specialized : 1 = false;
};

// What a variable held before `f_locals` changed it: see machine/displacement.h.
struct Displacement {
  const KrFrame* frame;
  const Operation* during;
  Slot variable;
  bool stays_on_stack;  // else it is only an operand of that operation
  Value value;          // the frame object keeps it alive
};

struct Probe;

struct Translation : KrCodeExtra {
  // An operation at which the frame may be entered in portable form.
  struct Entry {
    uint32_t position;
    uint32_t operation;
  };

  // Null if there is no entry at this position.
  Operation* entry_at(uint32_t position);
  Site& site_of(const Operation& operation) { return sites[&operation - operations.data()]; }

  Code* code = nullptr;
  bool is_trapped = false;  // this and the next are explained in hand_over.cpp
  const Thread* trapped_for = nullptr;
  std::vector<Operation> operations;  // empty if the frame has too many slots to name
  std::vector<Site> sites;
  std::shared_ptr<Probe[]> probes;  // one for each operation; or null
  std::vector<Deferred> deferred;
  std::vector<Displacement> displacements;
  std::vector<Entry> entries;
  std::vector<std::vector<Slot>> unpacked_variables;
  std::vector<std::shared_ptr<PlaceList>> place_lists;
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
Translation& translate(Code& code);

}  // namespace krait::quicken

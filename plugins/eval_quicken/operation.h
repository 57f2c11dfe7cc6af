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

#include <layouts/shortcuts.h>
#include <semantics/semantics.h>
#include <semantics/trace_notes.h>

#include <cassert>
#include <memory>
#include <unordered_set>

#include "machine/state.h"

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

// All that the hot path reads. Specializing rewrites the handler and the cache.
struct Operation {
  // Three words:  [ the constant, if the form has one | the cache | the link, if there is one ]
  // The link is where the operation jumps to, or which variables it unpacks into.
  using Room = std::array<uint64_t, 3>;

  static constexpr size_t cache_start(Form form) { return (form & kAnyConstant) != 0 ? 1 : 0; }
  static constexpr size_t cache_room(Form form, bool has_link) {
    return sizeof(Room) - (cache_start(form) + (has_link ? 1 : 0)) * sizeof(uint64_t);
  }

  KR_ALWAYS_INLINE Value constant() const { return Value::from_bits(room.front()); }
  KR_ALWAYS_INLINE Operation* target() const { return reinterpret_cast<Operation*>(room.back()); }
  KR_ALWAYS_INLINE const Slot* variables() const { return reinterpret_cast<Slot*>(room.back()); }
  void set_constant(Value constant) { room.front() = constant.bits; }
  void set_link(const void* link) { room.back() = reinterpret_cast<uintptr_t>(link); }

  // Its type is that of the present specialization. A handler gives the form that it was made for.
  template <class Cache>
  KR_ALWAYS_INLINE Cache& cache(Form known_form) {
    return *reinterpret_cast<Cache*>(&room[cache_start(known_form)]);
  }
  template <class Cache>
  Cache& cache() {
    return cache<Cache>(form);
  }

  Handler handler;
  Slot result;
  Slot a;
  Slot b;
  Slot c;
  uint32_t position;  // of the portable instruction
  uint16_t argument;  // its low bits, which are all of a count, a variable or an operator
  Form form;
  Room room;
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
  bool has_feedback : 1 = false;
  bool is_back_edge : 1 = false;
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

// The terms on which the chosen backend has lent frames of one code object to this one.
struct Loan {
  const KrBackend* lender = nullptr;
  uint32_t turns_left = 0;  // before a frame goes back; zero for never
};

// See machine/observer.h.
enum class Observing : uint8_t { kNothing, kTurns, kTurnsAndCalls, kOperands };

// Where a mark stands, beside the instruction that it is about: see machine/tracing.h.
enum class Mark : uint8_t {
  kLine,
  kBefore,
  kInstead,  // before it too, but may do its work
  kAfter,    // reports nothing, and is only a place to leave at
  kNotTaken,
  kTaken
};

// A jump goes to a *label*. That is a position; or in a traced translation it may be this, for the
// mark of the line that starts there.
inline uint32_t label_of_line(const KrCode& code, uint32_t position) {
  return code.unit_count + 1 + position;
}

inline bool is_call(KrOpcode opcode) {
  return opcode == KR_CALL || opcode == KR_CALL_KW || opcode == KR_CALL_FUNCTION_EX;
}

extern const KrBackend backend;
// The owner of traced frames and their translations. It cannot be chosen.
extern const KrBackend traced_backend;

// The names that a module's source binds. They are only advice, so they are not kept alive.
using BoundNames = std::unordered_set<uint64_t>;

struct Translation : KrCodeExtra {
  // An operation at which the frame may be entered in portable form.
  struct Entry {
    uint32_t label;
    uint32_t operation;
  };

  bool is_traced() const { return owner == &traced_backend; }
  // Null if there is no entry at this label.
  Operation* entry_at(uint32_t label);
  Site& site_of(const Operation& operation) { return sites[&operation - operations.data()]; }

  // A new T, for a cache that needs more room. Null if memory runs out.
  template <class T>
  T* attach() {
    try {
      return static_cast<T*>(attachments.emplace_back(std::make_shared<T>()).get());
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

  Code* code = nullptr;
  bool is_made = false;  // until then, there is only `bound_names`
  Observing observing = Observing::kNothing;
  bool is_trapped = false;  // this and the next are explained in hand_over.cpp
  const Thread* trapped_for = nullptr;
  Loan loan;
  std::vector<Operation> operations;  // empty if the frame has too many slots to name
  std::vector<Site> sites;
  std::shared_ptr<Probe[]> probes;  // one for each operation; or null
  std::vector<Deferred> deferred;
  std::vector<Displacement> displacements;
  std::vector<Entry> entries;
  std::vector<std::vector<Slot>> unpacked_variables;
  std::vector<std::shared_ptr<void>> attachments;
  std::shared_ptr<BoundNames> bound_names;  // for `-X globals=indexed`; shared by a whole module

  // These are for a traced translation.
  std::shared_ptr<semantics::TraceNotes> notes;
  semantics::Events listened = 0;  // all that anything may want from this code
  uint64_t listened_in = 0;        // the epoch in which that was asked
};

// Null if this backend keeps nothing with the code yet.
KR_ALWAYS_INLINE Translation* find_translation(const KrCode& code,
                                               const KrBackend& owner = backend) {
  KrCodeExtra* extra = code.extras;
  while (extra != nullptr && extra->owner != &owner)
    [[unlikely]] {
      extra = extra->next;
    }
  return static_cast<Translation*>(extra);
}

// The code's translation, which starts as a blank one.
Translation& ensure_translation(Code& code, const KrBackend& owner = backend);
// Fills in a blank one. If this throws std::bad_alloc, it is still blank.
void translate(Translation& translation);

inline bool has_standing_loan(const Translation& translation) {
  const Code& code = *translation.code;
  return translation.loan.lender == chosen_backend(code) && code.heat < code.lent_until;
}

// Only code that is open is entered without a look at which backend is chosen for it. GCC would
// guess that two pointers differ, and compile all that follows for size.
KR_ALWAYS_INLINE bool is_open_to(const KrCode& code, const KrBackend* owner) {
  return __builtin_expect(static_cast<const Code&>(code).entrance.owner == owner, true);
}
KR_ALWAYS_INLINE bool is_open(const KrCode& code) {
  return is_open_to(code, &backend);
}
KR_ALWAYS_INLINE Operation* first_operation(const Code& open_code) {
  return static_cast<Operation*>(open_code.entrance.word);
}

}  // namespace krait::quicken

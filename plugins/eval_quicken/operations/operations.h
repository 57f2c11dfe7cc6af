// What the families of operations offer to the translator and to the sites that adapt.
#pragma once

#include "machine/specialization.h"

namespace krait::quicken {

// ---- Operations that the translator picks once and for all ----

extern const Specialization kMove, kMoveTwo, kSwap, kDrop, kLoadChecked, kLoadAndClear, kMakeCell,
    kLoadCell, kStoreCell, kCopyFreeVariables;
extern const Specialization kJump, kJumpBack, kTestTruth, kTestNone, kNot, kIs, kIsNot, kContains;
extern const Specialization kNegate, kInvert, kFormat;
extern const Specialization kBuildTuple, kBuildList, kBuildEmptyDict, kBuildSlice, kAppendToList,
    kStoreSlice, kGetIterator;
extern const Specialization kCallWithKeywords, kReturnGenerator, kYield, kAwait, kDelegate,
    kEndSend;
// For any other instruction, with one result or without.
extern const Specialization kMeaningWithResult, kMeaning;

const Specialization& return_from(const KrCode& code);

// ---- Operations that adapt ----

// Looks at the current operation's operands. It runs no Python code.
using Chooser = Choice (*)(Machine& machine, Site& site);

Choice choose_arithmetic(Machine& machine, Site& site);
Choice choose_subscript(Machine& machine, Site& site);
Choice choose_store_subscript(Machine& machine, Site& site);
Choice choose_slice(Machine& machine, Site& site);
Choice choose_comparison(Machine& machine, Site& site);
Choice choose_load_global(Machine& machine, Site& site);
Choice choose_indexed_global(Machine& machine, Value name);
Choice choose_store_global(Machine& machine, Site& site);
Choice choose_load_attribute(Machine& machine, Site& site);
Choice choose_for_module(Value module, Value name);
Choice choose_for_class(Machine& machine, Type& type, Value name);
Choice choose_load_super_attribute(Machine& machine, Site& site);
Choice choose_store_attribute(Machine& machine, Site& site);
Choice choose_call(Machine& machine, Site& site);
Choice choose_native_call(Machine& machine, Site& site);
Choice choose_unpacking(Machine& machine, Site& site);
Choice choose_iteration(Machine& machine, Site& site);
Choice choose_generator_loop(Site& site);
Choice choose_send(Machine& machine, Site& site);

// An operator whose left operand's class is written in Python.
Choice choose_operator_method(Machine& machine, const Site& site);
Choice choose_comparison_method(Machine& machine, const Site& site);
// Only the generic instruction knows when such a str need not be copied to be added to.
KR_ALWAYS_INLINE bool is_long_str(Value value) {
  constexpr size_t kWorthNoCopy = 512;
  return is_exactly<Str>(value) && value.as<Str>().length > kWorthNoCopy;
}

// What a site runs while it has no specialization.
extern const Specialization kAnyBinaryOperation, kAnyComparison, kAnyStoreSubscript,
    kAnyLoadAttribute, kAnyStoreAttribute, kAnyCall, kAnySend;

struct Family {
  Chooser choose = nullptr;                 // null for an instruction that does not adapt
  const Specialization* general = nullptr;  // or else the portable instruction serves
};

Family family_of(KrOpcode opcode);

// Remembers which globals the source binds, if this code is a module's.
void note_bound_names(Code& module);

// How the translator is to lay out an instruction's operation.
struct Recipe {
  enum Operands : uint8_t {
    kNamed,  // they are a, b and c
    kInRow   // they are temporaries, from slot a up to slot b
  };

  Operands operands;
  Form constants = 0;  // which named operands may be constants
  Form results = 0;    // the destinations that it can absorb
  const Specialization* fixed = nullptr;
  Form form = 0;
};

Recipe recipe_for(KrOpcode opcode, uint32_t argument, const KrCode& code);

}  // namespace krait::quicken

// What the families of operations offer to the translator and to the sites that adapt.
#pragma once

#include "machine/dispatch.h"

namespace krait::quicken {

// ---- Operations that the translator picks once and for all ----

extern const Specialization kMove, kMoveTwo, kSwap, kDrop, kLoadChecked, kLoadCell, kStoreCell,
    kCopyFreeVariables;
extern const Specialization kJump, kJumpBack, kTestTruth, kTestNone, kNot, kIs, kIsNot, kContains;
extern const Specialization kNegate;
extern const Specialization kBuildTuple, kBuildList, kAppendToList, kGetIterator;
extern const Specialization kReturn, kReturnGenerator, kYield, kEndSend;

// ---- Operations that adapt ----

// Looks at the current operation's operands, and fills in its cache. It runs no Python code.
using Chooser = Choice (*)(Site& site);

Choice choose_arithmetic(Site& site);
Choice choose_subscript(Site& site);
Choice choose_store_subscript(Site& site);
Choice choose_slice(Site& site);
Choice choose_comparison(Site& site);
Choice choose_load_global(Site& site);
Choice choose_store_global(Site& site);
Choice choose_load_attribute(Site& site);
Choice choose_load_super_attribute(Site& site);
Choice choose_store_attribute(Site& site);
Choice choose_call(Site& site);
Choice choose_native_call(Site& site);
Choice choose_unpacking(Site& site);
Choice choose_iteration(Site& site);
Choice choose_generator_loop(Site& site);
Choice choose_send(Site& site);

// Null for an instruction that does not adapt.
Chooser chooser_for(KrOpcode opcode);

// How the translator is to lay out an instruction's operation.
struct Recipe {
  enum Operands : uint8_t {
    kOnStack,  // only the generic instruction reads them
    kNamed,    // they are a, b and c
    kInRow     // they are temporaries, from slot a on
  };

  Operands operands = kOnStack;
  Form constants = 0;  // which named operands may be constants
  Form results = 0;    // the destinations that it can absorb
  const Specialization* fixed = nullptr;
  Form form = 0;
};

Recipe recipe_for(KrOpcode opcode, uint32_t argument);

}  // namespace krait::quicken

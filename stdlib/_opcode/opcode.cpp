// What `opcode` and `dis` ask about instructions. `opcode.opmap` also numbers some that Krait never
// runs, so those are described here, beside the instruction table's own.
#include <krait/instructions.h>
#include <krait/module.h>

#include <algorithm>
#include <string>
#include <vector>

namespace krait::opcode {
namespace {

constexpr uint32_t kJumps = KR_JUMPS_FORWARD | KR_JUMPS_BACKWARD;
constexpr uint32_t kSetsUpHandler = 1 << 8;

// One that exists only inside CPython's interpreter or its compiler.
struct Foreign {
  int number;
  uint32_t traits;
  int effect;  // on the stack; of one that sets up a handler, on entering that
};

constexpr Foreign kForeign[] = {
    {11, 0, -1},                                 // EXIT_INIT_CHECK
    {17, 0, 0},                                  // RESERVED
    {20, 0, -1},                                 // INTERPRETER_EXIT
    {238, 0, 0},                                 // INSTRUMENTED_INSTRUCTION
    {254, 0, 0},                                 // INSTRUMENTED_LINE
    {255, KR_HAS_ARGUMENT, 0},                   // ENTER_EXECUTOR
    {256, 0, 0},                                 // ANNOTATIONS_PLACEHOLDER
    {257, KR_HAS_ARGUMENT | kJumps, 0},          // JUMP
    {258, KR_HAS_ARGUMENT | kJumps, 0},          // JUMP_IF_FALSE
    {259, KR_HAS_ARGUMENT | kJumps, 0},          // JUMP_IF_TRUE
    {260, KR_HAS_ARGUMENT | kJumps, 0},          // JUMP_NO_INTERRUPT
    {261, KR_HAS_ARGUMENT | KR_USES_LOCAL, 1},   // LOAD_CLOSURE
    {262, 0, 0},                                 // POP_BLOCK
    {263, KR_HAS_ARGUMENT | kSetsUpHandler, 2},  // SETUP_CLEANUP
    {264, KR_HAS_ARGUMENT | kSetsUpHandler, 1},  // SETUP_FINALLY
    {265, KR_HAS_ARGUMENT | kSetsUpHandler, 1},  // SETUP_WITH
    {266, KR_HAS_ARGUMENT | KR_USES_LOCAL, -1},  // STORE_FAST_MAYBE_NULL
};

// What the INSTRUMENTED_ instructions stand for. NOP fills the place of one that is in kForeign.
constexpr int kFirstInstrumented = 234;
constexpr KrOpcode kInstrumented[] = {KR_END_FOR,
                                      KR_POP_ITER,
                                      KR_END_SEND,
                                      KR_FOR_ITER,
                                      KR_NOP,
                                      KR_JUMP_FORWARD,
                                      KR_NOT_TAKEN,
                                      KR_POP_JUMP_IF_TRUE,
                                      KR_POP_JUMP_IF_FALSE,
                                      KR_POP_JUMP_IF_NONE,
                                      KR_POP_JUMP_IF_NOT_NONE,
                                      KR_RESUME,
                                      KR_RETURN_VALUE,
                                      KR_YIELD_VALUE,
                                      KR_END_ASYNC_FOR,
                                      KR_LOAD_SUPER_ATTR,
                                      KR_CALL,
                                      KR_CALL_KW,
                                      KR_CALL_FUNCTION_EX,
                                      KR_JUMP_BACKWARD};

const Foreign* find_foreign(int64_t number) {
  const Foreign* found = std::ranges::find(kForeign, number, &Foreign::number);
  return found != std::end(kForeign) ? found : nullptr;
}

std::optional<uint8_t> find_portable(int64_t number) {
  if (static_cast<uint64_t>(number) - kFirstInstrumented < std::size(kInstrumented)) {
    return kInstrumented[number - kFirstInstrumented];
  }
  const bool exists = number >= 0 && number < 256 && opcode_name(number) != nullptr;
  return exists ? std::optional<uint8_t>(number) : std::nullopt;
}

template <uint32_t kTraits>
bool has(int64_t number) {
  if (const Foreign* foreign = find_foreign(number)) {
    return (foreign->traits & kTraits) != 0;
  }
  const std::optional<uint8_t> portable = find_portable(number);
  if (portable == KR_END_ASYNC_FOR) {  // `dis` shows the SEND that its argument points back to
    return (kTraits & (KR_HAS_ARGUMENT | kJumps)) != 0;
  }
  if (portable == KR_LOAD_DEREF) {  // `opcode` lists it under `haslocal`
    return (kTraits & (KR_HAS_ARGUMENT | KR_USES_LOCAL)) != 0;
  }
  if (kTraits == kJumps && number >= kFirstInstrumented) {  // `hasjump` has no other of these
    return portable == KR_FOR_ITER;
  }
  return portable && has_trait(*portable, kTraits & ~kSetsUpHandler);
}

Result<int64_t> stack_effect(Thread& thread, int64_t number, Value given, Value jump) {
  const int64_t argument = given.is_absent_or_none() ? 0 : KR_TRY(to_int64(thread, given));
  if (!jump.is_absent_or_none() && !jump.is_bool()) {
    return raise(thread, ValueError, "stack_effect: jump must be False, True or None");
  }
  if (const Foreign* foreign = find_foreign(number)) {
    return has<kSetsUpHandler>(number) && jump == False ? 0 : foreign->effect;
  }
  const std::optional<uint8_t> portable = find_portable(number);
  if (!portable) {
    return raise(thread, ValueError, "invalid opcode or oparg");
  }
  if (portable == KR_RETURN_VALUE) {  // the value counts as pushed, on the caller's stack
    return 0;
  }
  const auto pushed = static_cast<int32_t>(pushed_by(*portable, argument));
  const auto popped = static_cast<int32_t>(popped_by(*portable, argument));
  if (pushed < 0 || popped < 0) {
    return raise(thread, ValueError, "invalid opcode or oparg");
  }
  return pushed - popped;
}

Ref list_of(Thread& thread, std::string_view prefix, std::initializer_list<const char*> names) {
  RefVector items;
  for (const char* name : names) {
    items.push_back(KR_TRY(format(thread, "{}{}", prefix, name)));
  }
  return make_list(thread, items);
}

// In the order of KrBinaryOperator.
Ref binary_operators(Thread& thread) {
  constexpr std::pair<const char*, const char*> kOperators[] = {{"ADD", "+"},
                                                                {"AND", "&"},
                                                                {"FLOOR_DIVIDE", "//"},
                                                                {"LSHIFT", "<<"},
                                                                {"MATRIX_MULTIPLY", "@"},
                                                                {"MULTIPLY", "*"},
                                                                {"REMAINDER", "%"},
                                                                {"OR", "|"},
                                                                {"POWER", "**"},
                                                                {"RSHIFT", ">>"},
                                                                {"SUBTRACT", "-"},
                                                                {"TRUE_DIVIDE", "/"},
                                                                {"XOR", "^"}};
  RefVector items;
  const auto add = [&](const std::string& name, const std::string& sign) -> Status {
    items.push_back(KR_TRY(
        make_tuple(thread, {KR_TRY(make_str(thread, name)), KR_TRY(make_str(thread, sign))})));
    return Ok;
  };
  for (const auto& [name, sign] : kOperators) {
    KR_TRY(add(std::string("NB_") + name, sign));
  }
  for (const auto& [name, sign] : kOperators) {
    KR_TRY(add(std::string("NB_INPLACE_") + name, std::string(sign) + '='));
  }
  KR_TRY(add("NB_SUBSCR", "[]"));
  return make_list(thread, items);
}

void define_queries(const ModuleBuilder& module) {
  module.function("stack_effect(opcode, oparg=None, /, *, jump=None)",
                  "Return how much the instruction changes the stack's height.",
                  named<stack_effect>);
  module.function("is_valid(opcode)", "Return whether the number is an instruction's.",
                  [](int64_t number) { return find_foreign(number) || find_portable(number); });
  module.function("has_arg(opcode)", "Return whether it uses its argument.",
                  named<has<KR_HAS_ARGUMENT>>);
  module.function("has_const(opcode)", "Return whether its argument is a constant.",
                  named<has<KR_USES_CONSTANT>>);
  module.function("has_name(opcode)", "Return whether its argument is a name.",
                  named<has<KR_USES_NAME>>);
  module.function("has_jump(opcode)", "Return whether its argument is a place in the code.",
                  named<has<kJumps>>);
  module.function("has_free(opcode)", "Return whether its argument is a cell.",
                  named<has<KR_USES_CELL>>);
  module.function("has_local(opcode)", "Return whether its argument is a local variable.",
                  named<has<KR_USES_LOCAL>>);
  module.function("has_exc(opcode)", "Return whether it sets up an exception handler.",
                  named<has<kSetsUpHandler>>);
}

void define_names(const ModuleBuilder& module) {
  module.function("get_nb_ops()", "Return the name and the sign of each operator of BINARY_OP.",
                  named<binary_operators>);
  module.function("get_intrinsic1_descs()", "Return the names of CALL_INTRINSIC_1's functions.",
                  [](Thread& thread) {
                    return list_of(thread, "INTRINSIC_",
                                   {"1_INVALID", "PRINT", "IMPORT_STAR", "STOPITERATION_ERROR",
                                    "ASYNC_GEN_WRAP", "UNARY_POSITIVE", "LIST_TO_TUPLE", "TYPEVAR",
                                    "PARAMSPEC", "TYPEVARTUPLE", "SUBSCRIPT_GENERIC", "TYPEALIAS"});
                  });
  module.function("get_intrinsic2_descs()", "Return the names of CALL_INTRINSIC_2's functions.",
                  [](Thread& thread) {
                    return list_of(thread, "INTRINSIC_",
                                   {"2_INVALID", "PREP_RERAISE_STAR", "TYPEVAR_WITH_BOUND",
                                    "TYPEVAR_WITH_CONSTRAINTS", "SET_FUNCTION_TYPE_PARAMS",
                                    "SET_TYPEPARAM_DEFAULT"});
                  });
  module.function(
      "get_special_method_names()", "Return the methods that LOAD_SPECIAL loads.",
      [](Thread& thread) {
        return list_of(thread, "", {"__enter__", "__exit__", "__aenter__", "__aexit__"});
      });
}

// Backends specialize a private copy of the code, so none of that shows in a code object.
void define_specialization(const ModuleBuilder& module) {
  module.attribute("ENABLE_SPECIALIZATION", 0);
  module.attribute("ENABLE_SPECIALIZATION_FT", 0);
  module.function("get_specialization_stats()", "Return None. `krait --stats` has the figures.",
                  [] {});
  module.function("get_executor(code, offset)", "Raise RuntimeError: Krait has no executors.",
                  [](Thread& thread, Value /*code*/, int64_t /*offset*/) -> Status {
                    return raise(thread, RuntimeError, "Executors not available in this build");
                  });
}

}  // namespace
}  // namespace krait::opcode

KRAIT_MODULE(_opcode, module) {
  module.attribute("__doc__", "Facts about the instructions, for `opcode` and `dis`.");
  krait::opcode::define_queries(module);
  krait::opcode::define_names(module);
  krait::opcode::define_specialization(module);
}

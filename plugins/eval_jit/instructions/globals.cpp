// Globals and builtins. One that keeps its value is a constant, under a watcher. Any other is read
// from its entry in the dict.
#include <layouts/shortcuts.h>

#include "instructions/instructions.h"
#include "runtime/attributes.h"

namespace krait::jit {
namespace {

bool is_bound_here(Scope& scope, uint32_t name) {
  const Code& code = scope.code;
  if (scope.bound_names.empty()) {
    scope.bound_names.resize(code.parts.names.as<Tuple>().size);
    for (const FlowGraph::Stretch& stretch : scope.flow->stretches) {
      for (uint32_t position = stretch.start; position < stretch.end;) {
        const Instruction each = decode_instruction(code.bytecode, position);
        if (each.opcode == KR_STORE_GLOBAL || each.opcode == KR_STORE_NAME) {
          scope.bound_names[each.argument] = true;
        }
        position = each.next();
      }
    }
  }
  return scope.bound_names[name];
}

// Functions with one code object nearly always have the same namespaces too. Null if not.
Dict* expect_namespace(Builder& b, Ref Function::*member, Field field, const WeakDict& seen) {
  const Scope& scope = b.scope();
  if (scope.function != nullptr) {
    const Value mapping = scope.function->*member;
    return is_plain_namespace(mapping) ? &mapping.as<Dict>() : nullptr;
  }
  Dict* const dict = scope.profile.has_several_globals ? nullptr : seen.get();
  if (dict == nullptr || !is_plain_namespace(*dict)) {
    return nullptr;
  }
  b.guard({Condition::kEqual, b.load(b.function(), field), b.graph.address(dict)},
          Reason::kOtherGlobals);
  return dict;
}

// At module level, the names are the globals.
Dict* expect_globals(Builder& b) {
  if (!b.may_guess()) {
    return nullptr;
  }
  Dict* const globals =
      expect_namespace(b, &Function::globals, field::kFunctionGlobals, b.scope().profile.globals);
  const KrOpcode opcode = b.instruction().opcode;
  if (globals != nullptr && (opcode == KR_LOAD_NAME || opcode == KR_STORE_NAME)) {
    if (b.scope().caller != nullptr) {
      return nullptr;
    }
    Node* const locals = b.load_from_frame(b.frame(), field::kFrameLocals);
    b.guard({Condition::kEqual, locals, b.graph.address(globals)}, Reason::kOtherGlobals);
  }
  return globals;
}

struct DictPlace {
  Node* entries;
  Field value;
};

// The name is checked to be at the index that it has now.
std::optional<DictPlace> find_place(Builder& b, Dict& dict, Value name) {
  constexpr int64_t kLargestIndex = 1 << 20;
  const int64_t index = dict_index_of(dict, name);
  if (index < 0 || index > kLargestIndex || dict.entries[index].key != name) {
    return std::nullopt;
  }
  Node* const address = b.graph.address(&dict);
  b.guard({Condition::kGreater, b.load(address, field::kDictUsed), b.word(index)}, Reason::kGlobal);
  Node* const entries = b.load(address, field::kDictEntries);
  const size_t offset = index * sizeof(DictEntry);
  Node* const key = b.load(entries, word_at(offset + offsetof(DictEntry, key), kHeaders));
  b.guard({Condition::kEqual, key, b.graph.address(name.object())}, Reason::kGlobal);
  return DictPlace{entries, word_at(offset + offsetof(DictEntry, value), kDictValues)};
}

std::optional<Entry> load_builtin(Builder& b, Dict& globals, Value name) {
  if (find_name(globals, name) || !b.rely_on({Dependency::kName, &globals, name.bits})) {
    return std::nullopt;
  }
  Dict* const builtins = expect_namespace(b, &Function::builtins, field::kFunctionBuiltins,
                                          b.scope().profile.builtins);
  return builtins != nullptr ? load_from_namespace(b, *builtins, name, false) : std::nullopt;
}

}  // namespace

std::optional<Entry> load_from_namespace(Builder& b, Dict& dict, Value name, bool is_bound_here) {
  const Value value = find_name(dict, name);
  if (value && !is_bound_here && b.rely_on({Dependency::kName, &dict, name.bits})) {
    return b.watched(value);
  }
  const std::optional<DictPlace> place = find_place(b, dict, name);
  if (!place) {
    return std::nullopt;
  }
  return Entry(b.load(place->entries, place->value, Fact::any_value()), Hold::kFragile);
}

void load_global(Builder& b) {
  const bool is_name = b.instruction().opcode == KR_LOAD_NAME;
  const uint32_t index = is_name ? b.argument() : b.argument() >> 1;
  std::optional<Entry> value;
  if (Dict* const globals = expect_globals(b)) {
    value = load_from_namespace(b, *globals, b.name(index), is_bound_here(b.scope(), index));
    value = value ? value : load_builtin(b, *globals, b.name(index));
  }
  const bool is_for_call = !is_name && (b.argument() & 1) != 0;
  if (value) {
    b.push(*value);
  } else {
    run_in_place(b);
    take_results(b, is_for_call ? 1 : 0, 0);  // it is better known to be null
  }
  if (is_for_call) {
    b.push(b.watched(Value()));
  }
}

void store_global(Builder& b) {
  const Value name = b.name(b.argument());
  Dict* const globals = expect_globals(b);
  const std::optional<DictPlace> place =
      globals != nullptr ? find_place(b, *globals, name) : std::nullopt;
  if (!place) {
    return run_in_place(b);
  }
  Node* const is_free =
      b.ask(is_unwatched, b.graph.address(globals), b.graph.address(name.object()));
  b.guard(!b.equals(is_free, 0), Reason::kGlobal);
  Node* const value = b.take(b.peek());
  Node* const old = b.load(place->entries, place->value, Fact::any_value());
  b.store(place->entries, place->value, value);
  b.drop_top(1);
  b.doom_overwritten(old);
}

}  // namespace krait::jit

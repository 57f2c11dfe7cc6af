// Local variables, which are only entries, and the cells that closures share.
#include "instructions/instructions.h"
#include "runtime/making.h"

namespace krait::jit {
namespace {

void replace_variable(Builder& b, uint32_t index, Entry entry) {
  b.drop(std::exchange(b.load_variable(b.frame(), index), std::move(entry)));
}

Node* cell_at(Builder& b) {
  return b.value(b.load_variable(b.frame(), b.argument()));
}

void check_is_bound(Builder& b, Entry& entry) {
  if (b.fact(entry).may_be(Fact::kNull)) {
    b.guard(!b.is(entry.node, Value()), Reason::kUnbound);
  }
}

// A tuple that was passed to an inlined call, and is only taken apart, is never made.
bool is_unpacked_at_once(Builder& b, const Entry& variable) {
  const Instruction next = b.following();
  return variable.unmade == Unmade::kTuple && next.opcode == KR_UNPACK_SEQUENCE &&
         next.argument == variable.parts.size() &&
         std::ranges::all_of(variable.parts,
                             [](const Entry& part) { return part.node != nullptr; });
}

}  // namespace

// The bytecode has been verified, so the variable has a value.
void load_variable(Builder& b, uint32_t index) {
  Entry& variable = b.frame().variables[index];
  variable.unloaded_fact = variable.unloaded_fact.without(Fact::kNull);
  b.load_variable(b.frame(), index);
  if (is_unpacked_at_once(b, variable)) {
    std::vector<Entry> parts;
    for (Entry& part : variable.parts) {
      parts.push_back(b.share(part));
    }
    return b.push({Unmade::kTuple, std::move(parts)});
  }
  b.push(b.share(variable));
  b.learn(variable.node, b.fact(variable).without(Fact::kNull));
}

void load_checked_variable(Builder& b) {
  Entry& variable = b.load_variable(b.frame(), b.argument());
  check_is_bound(b, variable);
  b.push(b.share(variable));
}

void load_and_clear_variable(Builder& b) {
  Entry& variable = b.load_variable(b.frame(), b.argument());
  b.share(variable);
  b.push(std::exchange(variable, b.watched(Value())));
  b.peek().is_stored = false;
}

void store_variable(Builder& b, uint32_t index) {
  b.share(b.peek());  // which makes it
  replace_variable(b, index, b.pop());
}

void delete_variable(Builder& b) {
  check_is_bound(b, b.load_variable(b.frame(), b.argument()));
  replace_variable(b, b.argument(), b.watched(Value()));
}

void make_cell(Builder& b) {
  Entry& variable = b.load_variable(b.frame(), b.argument());
  Node* const content = b.value(variable);
  b.detach(variable);
  Node* const cell = b.call(make_cell_of, {b.graph.thread, content}, Fact::object(KR_KIND_CELL));
  b.guard(!b.is(cell, Value()), Reason::kNoMemory);
  b.remember(cell, field::kCellValue, content);
  variable = {cell, Hold::kOwned};
}

void copy_free_variables(Builder& b) {
  const size_t first = b.frame().variables.size() - b.argument();
  Node* const closure = b.load(b.function(), field::kFunctionClosure);
  for (uint32_t i = 0; i < b.argument(); ++i) {
    Node* const cell = b.load(closure, field::tuple_item(i), Fact::object(KR_KIND_CELL));
    replace_variable(b, first + i, {cell, Hold::kFragile});
  }
}

void load_from_cell(Builder& b) {
  if (!b.may_guess()) {
    return run_in_place(b);
  }
  Entry content(b.load(cell_at(b), field::kCellValue, Fact::value_or_null()), Hold::kFragile);
  check_is_bound(b, content);
  b.push(content);
}

void store_in_cell(Builder& b) {
  Node* const cell = cell_at(b);
  Node* const content = b.take(b.peek());
  Node* const old = b.load(cell, field::kCellValue, Fact::value_or_null());
  b.store(cell, field::kCellValue, content);
  b.drop_top(1);
  b.doom_overwritten(old);
}

}  // namespace krait::jit

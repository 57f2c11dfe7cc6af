// Building containers, and taking sequences apart.
#include "instructions/instructions.h"
#include "instructions/subscripts.h"
#include "runtime/containers.h"

namespace krait::jit {
namespace {

constexpr size_t kMostUnpacked = 32;

std::vector<Entry> pop_parts(Builder& b, size_t count) {
  std::vector<Entry> parts(count);
  for (size_t i = count; i-- > 0;) {
    parts[i] = b.pop();
  }
  return parts;
}

bool has_distinct_names_for_keys(Builder& b, size_t count) {
  std::vector<const Str*> names;
  for (size_t i = 1; i <= count; ++i) {
    const Entry& key = b.peek(2 * i);
    if (!key.is_constant() || !key.node->value().is_exact<Str>()) {
      return false;
    }
    const Str& name = key.node->value().as<Str>();
    if (std::ranges::any_of(names, [&](const Str* other) { return other->has_same_text(name); })) {
      return false;
    }
    names.push_back(&name);
  }
  return true;
}

void unpack_items(Builder& b, const Type& type) {
  const bool is_list = acts_as(type, KR_KIND_LIST, Special::Iter);
  Node* const sequence = b.value_at(1);
  Node* const size = is_list ? load_size(b, sequence, type) : b.load(sequence, field::kTupleSize);
  b.guard(b.equals(size, b.argument()), Reason::kLength);
  Entry source = b.pop();
  for (size_t i = b.argument(); i-- > 0;) {
    b.push(item_at(b, sequence, is_list, b.word(i)));
  }
  b.drop(std::move(source));
}

}  // namespace

// A list or a dict is as good as never left unmade, and would only burden the merges.
void build_display(Builder& b, Unmade kind, size_t count) {
  if (kind == Unmade::kTuple && count == 0) {
    return b.push({b.constant(world().empty_tuple), Hold::kFree});
  }
  b.push({kind, pop_parts(b, count)});
  if (kind != Unmade::kTuple) {
    b.finish();
    b.value_at(1);
  }
}

void build_dict(Builder& b) {
  const size_t count = b.argument();
  return has_distinct_names_for_keys(b, count) ? build_display(b, Unmade::kDict, 2 * count)
                                               : run_in_place(b);
}

void build_slice(Builder& b) {
  if (b.argument() == 2) {
    b.push(b.watched(None));
  }
  b.push({Unmade::kSlice, pop_parts(b, 3)});
}

void unpack_sequence(Builder& b) {
  if (b.peek().unmade == Unmade::kTuple && b.peek().parts.size() == b.argument()) {
    std::vector<Entry> parts = b.pop().parts;
    std::ranges::move(parts.rbegin(), parts.rend(), std::back_inserter(b.frame().stack));
    return;
  }
  Guess guess = guess_subject(b, b.peek());
  guess.keep_only(
      [&](const Type& type) { return iterates_plainly(type) && b.argument() <= kMostUnpacked; });
  by_class(
      b, b.peek(), guess, [&](const Type& type) { unpack_items(b, type); },
      [&] { run_in_place(b); });
}

// A list that is away has no room.
void append_to_list(Builder& b, Node* list, size_t item_distance,
                    const std::function<void()>& finish) {
  b.value_at(item_distance);
  Node* const size = b.load(list, field::kListSize);
  const auto append_in_place = [&] {
    b.store(b.load(list, field::kListSlots), word_at(0, kListItems), b.take(b.peek(item_distance)),
            size);
    b.store(list, field::kListSize, b.add(size, 1));
    finish();
  };
  const auto grow = [&] {
    Node* const done = b.call(grow_and_append, {b.graph.thread, list, b.value_at(item_distance)},
                              Fact::any_value());
    b.guard(!b.is(done, Value()), Reason::kOperand);
    b.forget(kListShapes | kListItems);
    finish();
  };
  either(b, {Condition::kBelow, size, b.load(list, field::kListCapacity)}, append_in_place, grow);
}

// The container lies beneath the iterators of a comprehension, which are left as they are.
void add_to_display(Builder& b) {
  const KrOpcode opcode = b.instruction().opcode;
  const size_t count = opcode == KR_MAP_ADD ? 2 : 1;
  Node* const container = b.value_at(b.argument() + count);
  if (opcode == KR_LIST_APPEND && b.may_guess()) {
    return append_to_list(b, container, 1, [&] { b.drop_top(1); });
  }
  if (opcode != KR_MAP_ADD && (opcode != KR_SET_ADD || b.argument() == 1)) {
    return run_in_place(b);  // which checks what `__conditional_annotations__` has become
  }
  const std::vector<Node*> operands = topmost_values(b, count);
  if (opcode == KR_MAP_ADD) {
    b.call_out(store_in_dict, {b.graph.thread, container, operands[0], operands[1]});
  } else {
    narrow_to_kind(b, container, KR_KIND_SET);
    b.call_out(add_to_set, {b.graph.thread, container, operands[0]});
  }
  b.drop_top(count);
}

}  // namespace krait::jit

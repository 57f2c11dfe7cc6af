// `container[key]` and `container[start:stop]`, loaded and stored.
#include "instructions/subscripts.h"

#include "instructions/inlining.h"
#include "instructions/instructions.h"
#include "instructions/numbers.h"
#include "runtime/containers.h"

namespace krait::jit {
namespace {

bool can_be_sliced_quickly(const Type& type) {
  return is_kind(type, KR_KIND_LIST) || is_kind(type, KR_KIND_TUPLE) || is_kind(type, KR_KIND_STR);
}

bool has_int_key(Builder& b) {
  const OperandFeedback* const seen = seen_on_right(b);
  return number_forms(b, b.peek(), seen != nullptr ? seen->forms : 0) == OperandFeedback::kSmallInt;
}

Entry load_character(Builder& b, Node* str) {
  Node* const index = check_index(b, b.load(str, field::kStrLength));
  if (b.misses() != 0) {
    return b.check_for_exception(
        b.call(character_at, {b.graph.thread, str, index}, Fact::object(KR_KIND_STR)));
  }
  b.guard(b.equals(b.load(str, field::kStrWidth), 1), Reason::kIndex);
  Node* const byte = b.load(str, {sizeof(Str), 1, kFixed}, {}, index);
  Node* const table = b.graph.address(narrow_characters());
  return {b.load(table, word_at(0, kFixed), Fact::object(KR_KIND_STR), byte), Hold::kFree};
}

std::optional<Entry> load_by_index(Builder& b, const Type& type) {
  Node* const container = b.value_at(2);
  if (const bool is_list = acts_as(type, KR_KIND_LIST, Special::GetItem);
      is_list || acts_as(type, KR_KIND_TUPLE, Special::GetItem)) {
    Node* const size = b.load(container, is_list ? field::kListSize : field::kTupleSize);
    return item_at(b, container, is_list, check_index(b, size));
  }
  if (is_kind(type, KR_KIND_STR) && narrow_characters() != nullptr) {
    return load_character(b, container);
  }
  if (is_kind(type, KR_KIND_BYTES)) {
    Node* const index = check_index(b, b.load(container, field::kBytesSize));
    return Entry(b.tag(b.load(container, {sizeof(Bytes), 1, kFixed}, {}, index)), Hold::kFree);
  }
  return is_array_of_numbers(type) ? load_array_item(b) : std::nullopt;
}

// The bounds are small ints or None; for anything else it exits.
Entry slice_quickly(Builder& b, Node* sequence, Type& type, Node* start, Node* stop) {
  Node* const run = b.call(slice_of, {b.graph.thread, sequence, start, stop}, Fact::object(&type));
  b.guard(!b.is(run, Value()), Reason::kOperand);
  return {run, Hold::kOwned};
}

// The start, the stop and the step of an unmade slice or a constant one; or none.
std::vector<Node*> bounds_of(Builder& b, Entry& key) {
  if (key.unmade == Unmade::kSlice) {
    return {b.value(key.parts[0]), b.value(key.parts[1]), b.value(key.parts[2])};
  }
  if (!key.is_constant() || !key.node->value().is_exact<Slice>()) {
    return {};
  }
  const Slice& slice = key.node->value().as<Slice>();
  return {b.constant(slice.start), b.constant(slice.stop), b.constant(slice.step)};
}

std::optional<Entry> load_by_slice(Builder& b, Type& type) {
  const std::vector<Node*> bounds = bounds_of(b, b.peek());
  if (bounds.empty() || !can_be_sliced_quickly(type)) {
    return std::nullopt;
  }
  if (b.fact(bounds[2]).is(Fact::kNone)) {
    return slice_quickly(b, b.value_at(2), type, bounds[0], bounds[1]);
  }
  if (!is_kind(type, KR_KIND_LIST)) {
    return std::nullopt;
  }
  Node* const items =
      b.call(stepped_slice_of, {b.graph.thread, b.value_at(2), bounds[0], bounds[1], bounds[2]},
             Fact::object(&type));
  b.guard(!b.is(items, Value()), Reason::kOperand);
  return Entry(items, Hold::kOwned);
}

void load_item_of(Builder& b, Type& type) {
  const Value method = find_in_type(type, "__getitem__"_name);
  if (const std::optional<CallPlan> plan = plan_call(b, method, 2)) {
    Entry key = b.pop();
    return call_function(b, *plan, b.watched(method), {b.pop(), std::move(key)},
                         Waiting::kForResult);
  }
  if (std::optional<Entry> item =
          has_int_key(b) ? load_by_index(b, type) : load_by_slice(b, type)) {
    return b.replace_top(2, std::move(*item));
  }
  const bool is_quick = is_kind(type, KR_KIND_DICT) && is_plain_key(b, b.peek(), seen_on_right(b));
  const std::vector<Node*> operands = topmost_values(b, 2);
  if (!is_quick) {
    return b.replace_top(2, call_body(b, type.special(Special::GetItem), operands));
  }
  Node* const value =
      b.call(find_by_plain_key, {operands[0], operands[1], b.constant(Value())}, Fact::any_value());
  b.guard(!b.is(value, Value()), Reason::kKey);
  b.replace_top(2, {value, Hold::kFragile});
}

// ---- [ value | container | key ] ----

void store_in_list(Builder& b) {
  constexpr Field kItems = word_at(0, kListItems);
  Node* const list = b.value_at(2);
  Node* const index = check_index(b, b.load(list, field::kListSize));
  Node* const value = b.take(b.peek(3));
  Node* const old = item_at(b, list, true, index).node;
  b.store(b.load(list, field::kListSlots), kItems, value, index);
  b.doom_overwritten(old);
}

// pandas tells a temporary container from a variable's by its count, which must include the
// stack's.
void store_item_of(Builder& b, Type& type) {
  const Value method = find_in_type(type, "__setitem__"_name);
  if (const std::optional<CallPlan> plan = plan_call(b, method, 3)) {
    b.own(b.peek(2));
    std::vector<Entry> arguments{b.share(b.peek(2)), b.pop()};
    Entry container = b.pop();
    arguments.push_back(b.pop());
    b.push(std::move(container));
    return call_function(b, *plan, b.watched(method), std::move(arguments), Waiting::kForEffect);
  }
  if (acts_as(type, KR_KIND_LIST, Special::SetItem) && has_int_key(b)) {
    store_in_list(b);
  } else if (is_array_of_numbers(type) && has_int_key(b) && can_store_array_item(b)) {
    store_array_item(b);
  } else if (const std::vector<Node*> operands = topmost_values(b, 3);
             is_kind(type, KR_KIND_DICT)) {
    b.call_out(store_in_dict, {b.graph.thread, operands[1], operands[2], operands[0]});
  } else {
    b.own(b.peek(2));
    Node* const arguments[] = {operands[1], operands[2], operands[0]};
    b.drop(call_body(b, type.special(Special::SetItem), arguments));
  }
  b.drop_top(3);
}

}  // namespace

// An index that varies is taken to count from the start, until it has been seen not to. A list that
// is away has a size of zero.
Node* check_index(Builder& b, Node* size) {
  constexpr int64_t kSignBit = 63;
  Node* index = b.untag(small_int_of(b, b.peek()));
  if (index->is_constant() && index->number < 0) {
    index = b.add(size, index->number);
  } else if (!index->is_constant() && b.misses() != 0) {
    Node* const is_negative = b.compute(Op::kShiftRight, index, b.word(kSignBit));
    index = b.compute(Op::kAdd, index, b.compute(Op::kAnd, size, is_negative));
  }
  const bool is_natural = index->is_constant() && index->number >= 0;
  b.guard(
      is_natural ? Test{Condition::kGreater, size, index} : Test{Condition::kBelow, index, size},
      Reason::kIndex);
  return index;
}

bool is_plain_key(Builder& b, const Entry& key, const OperandFeedback* seen) {
  const Guess guess = guess_class(b, key, seen);
  return !guess.is_open && std::ranges::all_of(guess.classes, [](const Type* type) {
    return is_kind(*type, KR_KIND_STR) || is_kind(*type, KR_KIND_INT);
  });
}

Entry item_at(Builder& b, Node* sequence, bool is_list, Node* index) {
  Node* const item = is_list ? b.load(b.load(sequence, field::kListSlots), word_at(0, kListItems),
                                      Fact::any_value(), index)
                             : b.load(sequence, field::tuple_item(0), Fact::any_value(), index);
  return {item, Hold::kFragile};
}

void load_item(Builder& b) {
  Guess guess = guess_class(b, b.peek(2), seen_on_left(b));
  guess.keep_only([](const Type& type) { return type.special(Special::GetItem) != nullptr; });
  const auto load_generally = [&] {
    const std::vector<Node*> operands = topmost_values(b, 2);
    b.replace_top(2, b.call_out(load_any_item, {b.graph.thread, operands[0], operands[1]}));
  };
  by_class(
      b, b.peek(2), guess, [&](Type& type) { load_item_of(b, type); }, load_generally);
}

void store_item(Builder& b) {
  Guess guess = guess_class(b, b.peek(2), seen_on_left(b));
  guess.keep_only([](const Type& type) { return type.special(Special::SetItem) != nullptr; });
  const auto store_generally = [&] {
    const std::vector<Node*> operands = topmost_values(b, 3);
    b.own(b.peek(2));
    b.call_out(store_any_item, {b.graph.thread, operands[1], operands[2], operands[0]});
    b.drop_top(3);
  };
  by_class(
      b, b.peek(2), guess, [&](Type& type) { store_item_of(b, type); }, store_generally);
}

void load_slice(Builder& b) {
  Guess guess = guess_subject(b, b.peek(3));
  guess.keep_only(can_be_sliced_quickly);
  const auto slice = [&](Type& type) {
    const std::vector<Node*> operands = topmost_values(b, 3);
    b.replace_top(3, slice_quickly(b, operands[0], type, operands[1], operands[2]));
  };
  by_class(b, b.peek(3), guess, slice, [&] { run_in_place(b); });
}

// [ items | container | start | stop ]
void store_slice(Builder& b) {
  const std::vector<Node*> operands = topmost_values(b, 4);
  b.own(b.peek(3));
  b.call_out(store_any_slice, {b.graph.thread, operands[1], operands[2], operands[3], operands[0]});
  b.drop_top(4);
}

}  // namespace krait::jit

// STORE_ATTR: [ value | owner ].
#include "instructions/attributes.h"
#include "instructions/inlining.h"
#include "instructions/instructions.h"
#include "runtime/attributes.h"

namespace krait::jit {
namespace {

Place find_usable_place(Builder& b, Type& type, Value name) {
  const Place place = find_place(type, name, Access::kStore);
  if (place.kind == Place::kInline || place.kind == Place::kSlot) {
    return {place.kind, place.index, place.word};
  }
  const bool has_setter =
      place.kind == Place::kProperty && plan_call(b, place.value.as<Property>().setter, 2);
  return has_setter ? place : Place();
}

// An instance remembers the order in which it gained its attributes. For one that has just been
// made, all of this folds to two stores.
void note_if_added(Builder& b, Node* instance, Node* old, const Place& place) {
  if (!b.fact(old).may_be(Fact::kNull)) {
    return;
  }
  Node* const capacity = b.load(instance, field::kInlineCapacity);
  if (!old->is_constant() || !capacity->is_constant()) {
    Node* const note = b.emit(Op::kNoteAdded, {instance, old});
    note->number = field_of(place).offset;
    note->scale = place.index;
    return b.forget(kOrders);
  }
  const Field count =
      count_of_inline_values((place.word - place.index) * sizeof(Value), capacity->number);
  Node* const new_count = b.add(b.load(instance, count), 1);
  b.store(instance, {count.offset, 1, kUnshared}, b.word(place.index), new_count);
  b.store(instance, count, new_count);
}

void store_in_place(Builder& b, const Place& place, Edges* others) {
  if (place.kind == Place::kProperty) {
    const Value setter = place.value.as<Property>().setter;
    check_wrapped(b, place.value, field::kSetter, setter);
    const CallPlan plan = *plan_call(b, setter, 2);
    Entry owner = b.share(b.peek());
    Entry target = b.pop();
    std::vector<Entry> arguments{std::move(owner), b.pop()};
    b.push(std::move(target));
    return call_function(b, plan, b.watched(setter), std::move(arguments), Waiting::kForEffect);
  }
  Node* const instance = b.value_at(1);
  if (place.kind == Place::kInline) {
    check_has_room(b, instance, place, others);
  }
  Node* const value = b.take(b.peek(2));
  Node* const old = b.load(instance, field_of(place), Fact::value_or_null());
  b.store(instance, field_of(place), value);
  if (place.kind == Place::kInline) {
    note_if_added(b, instance, old, place);
  }
  b.doom_overwritten(old);
  b.drop_top(2);
}

}  // namespace

void store_attribute(Builder& b) {
  const Value name = b.name(b.argument());
  const auto store_generally = [&] {
    const std::vector<Node*> operands = topmost_values(b, 2);
    b.call_out(store_any_attribute,
               {b.graph.thread, operands[1], b.graph.address(name.object()), operands[0]});
    b.drop_top(2);
  };
  by_place(
      b, guess_subject(b, b.peek()), [&](Type& type) { return find_usable_place(b, type, name); },
      [&](const Place& place, Edges* others) { store_in_place(b, place, others); },
      store_generally);
}

}  // namespace krait::jit

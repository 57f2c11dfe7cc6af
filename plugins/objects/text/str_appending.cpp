// `text += piece`, in linear time.
//
// A str cannot change, unless nobody can tell. That is so if its only references are the operand on
// the stack and the place that the result is about to be stored in.
#include <krait/instructions.h>

#include "text/str.h"
#include "types/instance_attributes.h"

namespace krait {
namespace {

bool is_held_only(Value str, uint32_t times) {
  return str.object()->reference_count == times && (str.object()->flags & kPaired) == 0;
}

// What a dict holds under a key, if finding it runs no Python code; else null.
Value plain_item(const Dict& dict, Value key) {
  if (dict.is_of_class) {
    return {};
  }
  if (key.is_exact<Str>()) {
    return dict.has_only_str_keys ? find_name(dict, key) : Value();
  }
  const DictEntry* entry =
      key.is_small_int() ? first_entry_with_hash(dict, ready_hash(key)) : nullptr;
  return entry != nullptr && entry->key == key ? entry->value : Value();
}

// This and the next give what a store would replace, if it can neither fail nor run Python code.
Value replaced_item(Value container, Value key) {
  if (container.is_exact<List>() && key.is_small_int()) {
    const Items items = list_items(container);
    const size_t index = key.small_int() + (key.small_int() < 0 ? items.size() : 0);
    return index < items.size() ? items[index] : Value();
  }
  const bool is_plain = container.is_dict() && class_of(container).special(Special::SetItem) ==
                                                   builtin<Dict>().special(Special::SetItem);
  return is_plain ? plain_item(container.as<Dict>(), key) : Value();
}

Value replaced_attribute(Value owner, Value name) {
  Type& type = class_of(owner);
  if (!type.has(kPlainSetAttribute)) {
    return {};
  }
  const Value descriptor = find_data_descriptor(type, name);
  if (!descriptor) {
    return find_own_attribute(owner, type, name);
  }
  if (!descriptor.is<SlotDescriptor>()) {
    return {};
  }
  const SlotDescriptor& slot = descriptor.as<SlotDescriptor>();
  const bool is_own_slot = slot.owner.as<Type>().has(kHeapType) && is_subtype(type, slot.owner);
  return is_own_slot ? field_at(*owner.object(), slot.offset) : Value();
}

// Likewise, for the instructions after the addition. `below` is the stack under its operands.
Value replaced_value(const KrFrame& frame, Items below) {
  const KrCode& code = *frame.code;
  const auto after = [&](Instruction one) { return decode_instruction(code.bytecode, one.next()); };
  const Instruction first = after(decode_instruction(code.bytecode, frame.position));
  switch (first.opcode) {
    case KR_STORE_FAST:
      return frame.slots[first.argument];
    case KR_STORE_FAST_LOAD_FAST:
    case KR_STORE_FAST_STORE_FAST:
      return frame.slots[first.argument >> 4];
    case KR_STORE_DEREF:
      return Value(frame.slots[first.argument]).as<KrCell>().value;
    case KR_STORE_GLOBAL:
      return replaced_item(frame.globals, code.names[first.argument]);
    case KR_STORE_NAME:
      return replaced_item(frame.locals, code.names[first.argument]);
    case KR_SWAP:
      break;
    default:
      return {};
  }
  const Instruction second = after(first);
  if (first.argument == 2 && second.opcode == KR_STORE_ATTR) {
    return replaced_attribute(below.end()[-1], code.names[second.argument]);
  }
  const bool stores_item = first.argument == 3 && second.opcode == KR_SWAP &&
                           second.argument == 2 && after(second).opcode == KR_STORE_SUBSCR;
  return stores_item ? replaced_item(below.end()[-2], below.end()[-1]) : Value();
}

}  // namespace

Ref add_strs(Thread& thread, KrFrame* frame, Items stack) {
  const Items below = stack.first(stack.size() - 2);
  const Items operands = stack.from(below.size());
  const Value left = operands[0];
  // A backend may have an entry of the stack borrow from a variable.
  const bool is_replaced = is_held_only(left, 2) && left != operands[1] &&
                           replaced_value(*frame, below) == left &&
                           std::ranges::count(below, left) == 0;
  return is_replaced ? extend_str(thread, left.as<Str>(), operands[1].as<Str>())
                     : concatenate_strs(thread, operands);
}

Status append_to_str(Thread& thread, Ref& left, Value right) {
  left = KR_TRY(is_held_only(left, 1) ? extend_str(thread, left.as<Str>(), right.as<Str>())
                                      : concatenate_strs(thread, {left, right}));
  return Ok;
}

}  // namespace krait

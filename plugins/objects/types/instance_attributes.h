// An instance's own attributes, which lie in its inline values or in its `__dict__`.
#pragma once

#include <layouts/internals.h>

namespace krait {

// Borrowed; null if there is none.
inline Value find_own_attribute(Value object, const Type& type, Value name) {
  if (type.dict_offset == 0) {
    return {};
  }
  KrObject& instance = *object.object();
  if (const Value dict = field_at(instance, type.dict_offset)) {
    return find_name(dict, name);
  }
  const int index = type.shape.index_of(name);
  return index >= 0 && index < instance.inline_capacity ? InlineValues(instance)[index] : Value();
}

// The type must have a `dict_offset`, here and below.
Status store_own_attribute(Thread& thread, KrObject& instance, Value name, Value value);
// Returns what the attribute held, or Absent.
Ref remove_own_attribute(Thread& thread, KrObject& instance, Value name);

// What the type has under `name`, if that has `__set__` or `__delete__`. Borrowed; else null.
Value find_data_descriptor(Type& type, Value name);
// A `value` of Absent deletes.
Status store_through_descriptor(Thread& thread, Value descriptor, Value object, Value value);
// `__get__` of a native method or property. `instance` may be None.
Ref bind_native(Thread& thread, Value descriptor, Value instance, Value owner);

}  // namespace krait

// Attributes, and the dicts of modules.
#pragma once

#include <layouts/internals.h>

namespace krait {

inline bool is_plain_namespace(Value mapping) {
  return mapping.is_exact<Dict>() && mapping.as<Dict>().has_only_str_keys &&
         !mapping.as<Dict>().is_of_class;
}

// The class of a class's attribute may have gained a `__get__` since. Then this is null.
KR_ALWAYS_INLINE Value unless_descriptor(Value attribute) {
  return class_of(attribute).special(Special::Get) == nullptr ? attribute : Value();
}

// What a class's attribute is when it is read from the class; null if that takes a call.
KR_ALWAYS_INLINE Value as_read_from_class(Value attribute) {
  if (!attribute.is_heap()) {
    return attribute;
  }
  if (attribute.is_exact<StaticMethod>()) {
    return attribute.as<StaticMethod>().function;
  }
  return binds_as_method(attribute) ? attribute : unless_descriptor(attribute);
}

inline bool has_plain_access_to_classes(const Type& metaclass) {
  return metaclass.special(Special::GetAttribute) ==
         world().types[KR_KIND_TYPE]->special(Special::GetAttribute);
}

// Whether a class's own attribute of this name wins over whatever its metaclass has.
inline bool leaves_attribute_to_class(Type& metaclass, Value name) {
  const Value its_own = find_in_type(metaclass, name);
  return has_plain_access_to_classes(metaclass) &&
         (!its_own || (class_of(its_own).special(Special::Set) == nullptr &&
                       !class_of(its_own).has(kHeapType)));
}

// For a place that an instance can override. False if the search takes a call. Otherwise `own` is
// the instance's attribute, or null.
KR_ALWAYS_INLINE bool find_own_quickly(Value instance, const Place& place, Value name, Value& own) {
  if (!has_dict(instance)) {
    own = place.kind == Place::kInline ? read_inline(instance, place.index, place.word) : Value();
    return true;
  }
  const Type& type = heap_type_of(*instance.object());
  if (type.layout.payload_size != nullptr) {
    return false;
  }
  const Dict& dict = word_of(instance, type.dict_offset / sizeof(Value)).as<Dict>();
  const DictEntry* const entry = first_entry_with_hash(dict, name.as<Str>().hash);
  own = entry != nullptr ? entry->value : Value();
  return entry == nullptr || entry->key == name;
}

// Stores an inline value for which the instance has room, and returns the old one. Both are owned.
KR_ALWAYS_INLINE Value exchange_inline(Value instance, uint8_t index, size_t word, Value value) {
  const Value old = std::exchange(word_of(instance, word), value);
  if (!old) {
    InlineValues(&word_of(instance, word - index), instance.object()->inline_capacity)
        .note_added(index);
  }
  return old;
}

}  // namespace krait

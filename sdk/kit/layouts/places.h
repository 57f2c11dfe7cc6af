// Where the instances of a type keep an attribute: the answer of `find_place`, which holds for as
// long as the type keeps its `watched_version`.
#pragma once

#include <layouts/type.h>

namespace krait {

struct Place {
  enum Kind : uint8_t {
    kElsewhere,  // only the general lookup will do
    kInline,     // inline value number `index`, at `word`, if the instance has room for it
    kSlot,       // at `word`
    kDict,       // in the instance's dict, if anywhere
    kMethod,     // these two are the type's `value`, unless the instance has a dict
    kInClass,
    kProperty,  // `value` is a property, written in Python or native
    kNativeProperty
  };

  Kind kind = kElsewhere;
  uint8_t index = 0;
  uint16_t word = 0;
  // Borrowed from the type. For kInline, it is what an instance without the attribute falls back
  // on.
  Value value;
  const char* reason = nullptr;  // for kElsewhere
};

enum class Access { kLoad, kStore };

KR_ALWAYS_INLINE Value& word_of(Value object, size_t word) {
  return reinterpret_cast<Value*>(object.object())[word];
}

// Null if the instance has no such attribute after all.
KR_ALWAYS_INLINE Value read_inline(Value instance, size_t index, size_t word) {
  return index < instance.object()->inline_capacity ? word_of(instance, word) : Value();
}

// Whether its attributes have moved to a dict. It then has no room for inline values.
KR_ALWAYS_INLINE bool has_dict(Value instance) {
  return (instance.bits & 7) == 0 && (instance.object()->flags & kHasDict) != 0;
}

// Null if the instance has made no dict.
KR_ALWAYS_INLINE Value dict_of(Value instance) {
  return field_at(*instance.object(), heap_type_of(*instance.object()).dict_offset);
}

}  // namespace krait

// Visiting the references of an object, with the commonest layouts done in line.
#pragma once

#include "model.h"

namespace krait {

// Calls `action` on each reference in the fields and the inline values.
template <class Action>
KR_ALWAYS_INLINE void for_each_field(KrObject& object, const Type& type, Action action) {
  char* const fields = &field_at<char>(object, 0);
  for (const uint32_t offset : type.slot_offsets) {
    action(*reinterpret_cast<KrValue*>(fields + offset));
  }
  const InlineValues values(object);
  for (size_t i = 0, count = object.inline_capacity; i < count; ++i) {
    action(values[i]);
  }
}

// A visitor that calls a function with each heap object.
template <class Function>
struct CallingVisitor : Visitor {
  explicit CallingVisitor(Function function) : Visitor{{pass_on}}, function(function) {}

  static void pass_on(KrVisitor* self, KrValue* reference) {
    if (kr_is_heap(*reference)) {
      static_cast<CallingVisitor*>(self)->function(*kr_object(*reference));
    }
  }

  Function function;
};

// A visitor that calls `Derived::meet(object)`: directly, if the caller knows its type.
template <class Derived>
struct DirectVisitor : Visitor {
  DirectVisitor()
      : Visitor{{[](KrVisitor* self, KrValue* reference) {
          if (kr_is_heap(*reference)) {
            static_cast<Derived*>(self)->meet(*kr_object(*reference));
          }
        }}} {}

  template <class... References>
  KR_ALWAYS_INLINE void operator()(const References&... references) {
    auto& self = static_cast<Derived&>(*this);
    ((kr_is_heap(references) ? self.meet(*kr_object(references)) : void()), ...);
  }

  KR_ALWAYS_INLINE void traverse(KrObject& object) {
    if ((object.flags & kPaired) != 0) [[unlikely]] {
      world().foreign->traverse(object, *this);
    }
    switch (object.kind) {
      case KR_KIND_TUPLE:
        return static_cast<Tuple&>(object).traverse(*this);
      case KR_KIND_LIST:
        return static_cast<List&>(object).traverse(*this);
      case KR_KIND_DICT:
        return static_cast<Dict&>(object).traverse(*this);
      case KR_KIND_FUNCTION:
        return static_cast<Function&>(object).traverse(*this);
      default:
        Type& type = heap_type_of(object);
        if (!type.has_only_fields) {
          return traverse_object(object, *this);
        }
        for_each_field(object, type, [&](KrValue field) { (*this)(field); });
        (*this)(Value(type));
    }
  }
};

}  // namespace krait

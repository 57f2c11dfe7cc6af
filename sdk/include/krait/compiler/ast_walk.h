// Reading any node of a tree without naming its struct.
#pragma once

#include "krait/compiler/ast_layouts.h"

namespace krait::compiler {

constexpr const AstLayout& layout_of(AstType type) {
  return layouts::kAll[static_cast<size_t>(type)];
}

// What all the lists of a tree look like.
struct AstList {
  char* items;
  size_t count;
};

// The place of one value in a node or in a list.
struct AstSlot {
  AstType type;
  char* address;

  template <typename T>
  T& as() const {
    return *reinterpret_cast<T*>(address);
  }
};

struct AstNode {
  AstType type;
  void* address;

  static AstNode in(AstSlot slot) { return {slot.type, slot.as<void*>()}; }

  template <typename T>
  T& as(size_t offset = 0) const {
    return *reinterpret_cast<T*>(static_cast<char*>(address) + offset);
  }

  size_t variant_index() const {
    return layout_of(type).form == AstForm::Choice ? as<int32_t>() - 1 : 0;
  }
  const AstVariant& variant() const { return layout_of(type).variants[variant_index()]; }
  KrSpan& span() const { return as<KrSpan>(layout_of(type).span_offset); }

  // A field that is no list has one slot, even if that is empty.
  size_t slot_count(const AstField& field) const {
    return field.is_list ? as<AstList>(field.offset).count : 1;
  }
  AstSlot slot(const AstField& field, size_t index = 0) const {
    char* first = field.is_list ? as<AstList>(field.offset).items : &as<char>(field.offset);
    return {field.type, first + index * layout_of(field.type).slot_size()};
  }
};

}  // namespace krait::compiler

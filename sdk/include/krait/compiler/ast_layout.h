// The schema of trees as data, for passes that treat all nodes alike. The build fills these structs
// in, in ast_layouts.h, and ast_walk.h reads a tree through them.
#pragma once

#include <cstddef>
#include <span>

#include "krait/abi/ast.h"

namespace krait::compiler {

enum class AstType : uint8_t;
enum class AstForm : uint8_t { Choice, Record, Enum, Primitive };

struct AstField {
  const char* name;
  AstType type;
  bool is_list;
  bool is_optional;  // of a list: its items are
  uint16_t offset;
};

struct AstVariant {
  const char* name;
  std::span<const AstField> fields;
};

struct AstLayout {
  const char* name;
  AstForm form;
  size_t size;
  std::span<const AstVariant> variants;  // in the order of their tags; a record has one
  bool is_located;
  bool end_is_optional;
  uint16_t span_offset;

  // A node is held by pointer, and anything else by value.
  constexpr bool is_node() const { return form == AstForm::Choice || form == AstForm::Record; }
  constexpr size_t slot_size() const { return is_node() ? sizeof(void*) : size; }
};

}  // namespace krait::compiler

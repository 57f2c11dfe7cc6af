// Trees as Python objects: the classes of `_ast`, and the way to and from the stages' structs. All
// of it reads the tables that are generated from sdk/ast.schema.
#pragma once

#include <krait/compiler/ast_walk.h>

#include "syntax.h"

namespace krait {

using compiler::AstField;
using compiler::AstForm;
using compiler::AstLayout;
using compiler::AstList;
using compiler::AstNode;
using compiler::AstSlot;
using compiler::AstType;
using compiler::AstVariant;
using compiler::layout_of;

// These are made once, and live as long as the process.
struct NodeClass {
  Value type;
  Value field_names;  // a tuple
  Value singleton;    // of an operator or a context
};

struct NodeClasses {
  Value root;  // `ast.AST`
  std::vector<NodeClass> variants[std::size(compiler::layouts::kAll)];

  const std::vector<NodeClass>& of(AstType type) const {
    return variants[static_cast<size_t>(type)];
  }
};

// Never destroyed: the classes and their singletons live as long as the process.
inline NodeClasses& node_classes = *new NodeClasses;

// Makes the classes, unless they exist.
Status make_node_classes(Thread& thread);
void define_node_methods(const TypeBuilder& root);

// The attributes that hold a KrSpan's parts, in its order.
inline std::array<Value, 4> position_names() {
  return {"lineno"_name, "col_offset"_name, "end_lineno"_name, "end_col_offset"_name};
}

Result<bool> is_tree(Thread& thread, Value object);
Ref tree_to_python(Thread& thread, KrAstMod& tree);
// Null on failure. The tree has the right types throughout, but may still make no sense.
KrAstMod* tree_from_python(Compilation& host, Value object, KrCompileMode mode);
// Raises ValueError or TypeError for what the later stages assume that no tree has.
Status validate_tree(Thread& thread, KrAstMod& tree);

}  // namespace krait

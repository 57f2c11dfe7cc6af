// A scope while it is being analyzed.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "compiler_support/index.h"
#include "krait/abi/ast.h"
#include "krait/abi/symtable.h"
#include "krait/compiler/host.h"

namespace krait::symtable {

using namespace compiler;
using Name = std::string_view;

struct Block {
  KrScopeKind kind;
  const void* node;
  Block* parent;
  Name name;
  KrSpan span;
  uint32_t traits = 0;

  NameIndex names;
  std::vector<KrSymbol> symbols;  // numbered as `names`
  std::vector<Name> parameters;
  std::vector<Block*> children;
  std::vector<Block*> detached_children;  // stringified annotations, which are not resolved
  // Where each name is first declared `global` or `nonlocal`, for the position of a later error.
  std::map<Name, KrSpan> declarations;
  Block* annotations = nullptr;  // the one scope of all its annotated assignments

  // The type parameters of the class whose heading this block is in: nothing else is mangled there.
  const KrAstTypeParamList* mangled_only = nullptr;
  // What errors call it: "list comprehension", "a TypeVar bound".
  std::string_view description;

  // Where in the block the first pass is.
  int iterable_depth = 0;
  bool in_iteration_target = false;
  bool in_conditional = false;
  bool in_unevaluated_annotation = false;

  // Symbols past this number came from inlined comprehensions and from inner scopes.
  int own_symbol_count = 0;

  bool has(uint32_t trait) const { return (traits & trait) != 0; }
  bool is_function_like() const { return kind != KR_SCOPE_CLASS && kind != KR_SCOPE_MODULE; }
  bool is_async_function() const { return kind == KR_SCOPE_FUNCTION && has(KR_SCOPE_IS_COROUTINE); }

  KrSymbol* find(Name wanted) {
    int number = names.find(wanted);
    return number == NameIndex::kAbsent ? nullptr : &symbols[number];
  }

  uint32_t flags_of(Name wanted) const {
    int number = names.find(wanted);
    return number == NameIndex::kAbsent ? 0 : symbols[number].flags;
  }

  KrSymbol& find_or_add(Name wanted) {
    size_t number = names.add(wanted);
    if (number == symbols.size()) {
      symbols.push_back({.name = text(wanted)});
    }
    return symbols[number];
  }
};

// Outer blocks come first. A deque never moves them.
using Blocks = std::deque<Block>;

}  // namespace krait::symtable

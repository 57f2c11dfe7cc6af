#include "unit.h"

#include <algorithm>

#include "compiler_support/mangle.h"

namespace krait::codegen {
namespace {

uint32_t flags_of(const Unit& unit) {
  bool is_generator = unit.has(KR_SCOPE_IS_GENERATOR);
  bool is_coroutine = unit.has(KR_SCOPE_IS_COROUTINE);
  uint32_t flags = is_coroutine && !is_generator ? KR_CODE_COROUTINE : 0;
  if (!unit.is_function_like()) {
    return flags;
  }
  if (is_generator) {
    flags |= is_coroutine ? KR_CODE_ASYNC_GENERATOR : KR_CODE_GENERATOR;
  }
  flags |= unit.has(KR_SCOPE_IS_NESTED) ? KR_CODE_NESTED : 0;
  flags |= unit.has(KR_SCOPE_HAS_VARARGS) ? KR_CODE_VARARGS : 0;
  flags |= unit.has(KR_SCOPE_HAS_VARKEYWORDS) ? KR_CODE_VARKEYWORDS : 0;
  flags |= unit.has(KR_SCOPE_IS_METHOD) ? KR_CODE_METHOD : 0;
  return flags | KR_CODE_OPTIMIZED | KR_CODE_NEW_LOCALS;
}

void add_sorted(NameIndex& index, std::vector<Name>& names) {
  std::sort(names.begin(), names.end());
  for (Name name : names) {
    index.add(name);
  }
}

}  // namespace

Unit::Unit(Host host, const KrScope& scope, Unit* parent)
    : host(host), scope(scope), parent(parent), code(host) {
  class_name = parent == nullptr ? Name() : parent->class_name;
  code.flags = flags_of(*this);
  code.hides_locals = !is_function_like();
  code.parameter_count = static_cast<int>(scope.parameter_count);
  for (KrText parameter : std::span(scope.parameters, scope.parameter_count)) {
    code.locals.add(view(parameter));
  }
  variables_.reserve(scope.symbol_count);
  for (const KrSymbol& symbol : std::span(scope.symbols, scope.symbol_count)) {
    variable(view(symbol.name)) = {symbol.binding, symbol.flags};
  }
  list_cells();
}

void Unit::list_cells() {
  std::vector<Name> cells;
  std::vector<Name> free;
  for (const KrSymbol& symbol : std::span(scope.symbols, scope.symbol_count)) {
    if (symbol.binding == KR_BINDING_CELL || (symbol.flags & KR_DEF_COMP_CELL) != 0) {
      cells.push_back(view(symbol.name));
    }
    if (symbol.binding == KR_BINDING_FREE || (symbol.flags & KR_DEF_FREE_CLASS) != 0) {
      free.push_back(view(symbol.name));
    }
  }
  add_sorted(code.cells, cells);
  add_sorted(code.free, free);
  if (has(KR_SCOPE_NEEDS_CLASS_CELL)) {
    code.cells.add("__class__");
  }
  if (has(KR_SCOPE_NEEDS_CLASS_DICT)) {
    code.cells.add("__classdict__");
  }
  if (has(KR_SCOPE_HAS_CONDITIONAL_ANNOTATIONS)) {
    code.cells.add("__conditional_annotations__");
  }
}

Variable& Unit::variable(Name mangled_name) {
  size_t number = variable_names_.add(mangled_name);
  return number == variables_.size() ? variables_.emplace_back() : variables_[number];
}

int Unit::cell_number(Name mangled_name, bool is_free) const {
  int number = (is_free ? code.free : code.cells).find(mangled_name);
  if (number == NameIndex::kAbsent) {
    host.fail(KR_INVALID_TREE, join({"no cell for '", mangled_name, "' in ", code.name}), kNoSpan);
  }
  return is_free ? code.cells.size() + number : number;
}

Name Unit::mangled(Name name) const {
  if (!is_private(name)) {
    return name;
  }
  std::span only(scope.mangled_names, scope.mangled_name_count);
  auto is_it = [name](KrText each) { return view(each) == name; };
  bool applies = only.empty() || std::any_of(only.begin(), only.end(), is_it);
  return applies ? mangle(host, class_name, name) : name;
}

void Unit::set_name(Name name) {
  code.name = name;
  code.qualified_name = name;
  // The scopes of annotations and type parameters are not shown.
  Unit* owner = parent;
  if (owner != nullptr && owner->is_function_like() && owner->scope.kind != KR_SCOPE_FUNCTION) {
    owner = owner->parent;
  }
  if (owner == nullptr || owner->is_module()) {
    return;
  }
  bool is_definition = is_class() || scope.kind == KR_SCOPE_FUNCTION;
  if (is_definition && owner->variable(mangle(host, owner->class_name, name)).binding ==
                           KR_BINDING_GLOBAL_EXPLICIT) {
    return;
  }
  bool is_local = owner->scope.kind == KR_SCOPE_FUNCTION && !owner->has(KR_SCOPE_IS_COMPREHENSION);
  code.qualified_name =
      host.keep(join({owner->code.qualified_name, is_local ? ".<locals>." : ".", name}));
}

}  // namespace krait::codegen

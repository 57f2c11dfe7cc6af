// Loading, storing and deleting names, and capturing them in closures.
#include "generator.h"

namespace krait::codegen {
namespace {

Opcode choose(KrAstExprContext context, Opcode load, Opcode store, Opcode remove) {
  if (context == KR_AST_LOAD) {
    return load;
  }
  return context == KR_AST_STORE ? store : remove;
}

}  // namespace

void Generator::compile_name(KrSpan at, Name name, KrAstExprContext context) {
  name = unit_->mangled(name);
  Variable& variable = unit_->variable(name);
  KrBinding binding = variable.binding;
  bool is_load = context == KR_AST_LOAD;

  if (binding == KR_BINDING_LOCAL && (unit_->is_function_like() || variable.is_hidden)) {
    if (variable.local_number < 0) {
      variable.local_number = code().locals.add(name);
    }
    return emit(at, choose(context, KR_LOAD_FAST, KR_STORE_FAST, KR_DELETE_FAST),
                variable.local_number);
  }

  // A comprehension does not see the names of the class that it is inlined in.
  bool in_class_body = unit_->is_class() && unit_->inlined_depth == 0;
  bool asks_class_first = is_load && unit_->has(KR_SCOPE_SEES_CLASS);
  if (binding == KR_BINDING_CELL || binding == KR_BINDING_FREE) {
    Opcode opcode = choose(context, KR_LOAD_DEREF, KR_STORE_DEREF, KR_DELETE_DEREF);
    if (is_load && in_class_body) {
      emit(at, KR_LOAD_LOCALS);
      opcode = KR_LOAD_FROM_DICT_OR_DEREF;
    } else if (asks_class_first) {
      emit(at, KR_LOAD_DEREF, unit_->cell_number("__classdict__", true));
      opcode = KR_LOAD_FROM_DICT_OR_DEREF;
    }
    return emit(at, opcode, unit_->cell_number(name, binding == KR_BINDING_FREE));
  }

  if (variable.name_number < 0) {
    variable.name_number = code().names.add(name);
  }
  int number = variable.name_number;
  bool is_implicit = binding == KR_BINDING_GLOBAL_IMPLICIT;
  bool is_global = binding == KR_BINDING_GLOBAL_EXPLICIT ||
                   (is_implicit && unit_->is_function_like()) ||
                   (is_load && unit_->is_class() && !in_class_body);
  if (is_implicit && asks_class_first) {
    emit(at, KR_LOAD_DEREF, unit_->cell_number("__classdict__", true));
    emit(at, KR_LOAD_FROM_DICT_OR_GLOBALS, number);
  } else if (is_global) {
    emit(at, choose(context, KR_LOAD_GLOBAL, KR_STORE_GLOBAL, KR_DELETE_GLOBAL),
         is_load ? number << 1 : number);
  } else {
    emit(at, choose(context, KR_LOAD_NAME, KR_STORE_NAME, KR_DELETE_NAME), number);
  }
}

// For the implicit cells of a class, which are not among its symbols.
void Generator::emit_own_cell(KrSpan at, Opcode opcode, Name name) {
  emit(at, opcode, unit_->cell_number(name, false));
}

// The values of `parts` are on the stack: defaults, keyword defaults, then annotations.
void Generator::make_function(KrSpan at, const Compiled& compiled, int parts) {
  if (!compiled.free.empty()) {
    for (Name name : compiled.free) {
      bool is_implicit = unit_->is_class() && (name == "__class__" || name == "__classdict__" ||
                                               name == "__conditional_annotations__");
      bool is_own = is_implicit || unit_->variable(name).binding == KR_BINDING_CELL;
      emit(at, kLoadClosure, unit_->cell_number(name, !is_own));
    }
    emit_count(at, KR_BUILD_TUPLE, compiled.free.size());
  }
  emit(at, KR_LOAD_CONST, code().constants.add_code(compiled.code));
  emit(at, KR_MAKE_FUNCTION);
  parts |= compiled.free.empty() ? 0 : kClosure;
  for (int part : {kClosure, kAnnotate, kKeywordDefaults, kDefaults}) {
    if ((parts & part) != 0) {
      emit(at, KR_SET_FUNCTION_ATTRIBUTE, part);
    }
  }
}

}  // namespace krait::codegen

// The state of translating one scope into one code object.
#pragma once

#include <string>

#include "code.h"
#include "krait/abi/ast.h"
#include "krait/abi/symtable.h"

namespace krait::codegen {

enum class Label : int {};

// A construct that `break`, `continue` or `return` may have to leave on its way out.
struct Region {
  enum Kind {
    kWhileLoop,
    kForLoop,
    kTryExcept,
    kTryFinally,
    kFinallyOnError,  // the copy of a `finally` body that runs with an exception
    kWith,
    kAsyncWith,
    kHandlerBody,
    kGroupHandlers,
    kPendingValue,  // a return value waits on the stack while a `finally` body runs
    kOther,         // needs no cleanup, but counts as nesting
  };

  Kind kind;
  KrSpan span;
  Label start{};  // of a loop
  Label end{};    // of a loop
  const KrAstStmtList* final_body = nullptr;
  Name exception_name;
};

// What a unit knows of a name. The numbers are filled in at its first use.
struct Variable {
  KrBinding binding = KR_BINDING_UNKNOWN;
  uint32_t flags = 0;
  bool is_hidden = false;  // an inlined comprehension has made it fast in a module or a class
  int name_number = -1;
  int local_number = -1;
};

struct DeferredAnnotation {
  const KrAstStmt* statement;
  int condition;  // its number in `__conditional_annotations__`, or -1
};

struct Unit {
  Unit(Host host, const KrScope& scope, Unit* parent);

  bool has(uint32_t trait) const { return (scope.traits & trait) != 0; }
  bool is_class() const { return scope.kind == KR_SCOPE_CLASS; }
  bool is_module() const { return scope.kind == KR_SCOPE_MODULE; }
  bool is_function_like() const { return !is_class() && !is_module(); }
  bool is_async_generator() const {
    return has(KR_SCOPE_IS_GENERATOR) && has(KR_SCOPE_IS_COROUTINE);
  }

  // The reference lasts until the next call. An unknown name has an unknown binding.
  Variable& variable(Name mangled_name);
  int cell_number(Name mangled_name, bool is_free) const;
  Name mangled(Name name) const;
  // Sets the name and the qualified name of the code.
  void set_name(Name name);

  Host host;
  const KrScope& scope;
  Unit* parent;
  Code code;
  Name class_name;  // of the innermost class, for private names

  std::vector<Region> regions;
  std::vector<DeferredAnnotation> annotations;
  int conditional_annotation_count = 0;
  NameIndex static_attributes;
  int conditional_depth = 0;
  int inlined_depth = 0;
  int consumer_depth = 0;   // calls of `any` and the like whose argument is being emitted twice
  bool in_finally = false;  // with no loop in between

 private:
  void list_cells();

  NameIndex variable_names_;
  std::vector<Variable> variables_;
};

}  // namespace krait::codegen

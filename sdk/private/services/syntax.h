// The service "syntax": the compiler's tokens, trees and scopes as Python objects.
#pragma once

#include <krait/module.h>
#include <services/compiler.h>

namespace krait {

struct SyntaxService {
  KrService service;
  // Comes first.
  Status (*start)(Thread& thread);

  // Whether it is an instance of `ast.AST`.
  Result<bool> (*is_tree)(Thread& thread, Value object);
  Ref (*tree_to_python)(Thread& thread, KrAstMod& tree);
  // Null on failure, as for a tree that the later stages could not take.
  KrAstMod* (*tree_from_python)(Compilation& host, Value object);

  // Each fills in its module, or leaves an exception.
  void (*define_ast)(const ModuleBuilder& module);
  void (*define_symtable)(const ModuleBuilder& module);
  void (*define_tokenize)(const ModuleBuilder& module);
};

#define KR_SYNTAX_SERVICE \
  { "syntax", 1, sizeof(krait::SyntaxService) }

}  // namespace krait

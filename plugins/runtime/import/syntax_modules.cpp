// The built-in modules that live in the plugin `syntax`, which their first import loads.
#include <services/syntax.h>

#include "runtime.h"

namespace krait {
namespace {

using Definition = void (*)(const ModuleBuilder&);

void define_by(const ModuleBuilder& module, Definition SyntaxService::*define) {
  if (const SyntaxService* syntax = load_syntax(module.thread())) {
    (syntax->*define)(module);
  }
}

}  // namespace

KR_BUILTIN_MODULE(_ast, module) {
  define_by(module, &SyntaxService::define_ast);
}

KR_BUILTIN_MODULE(_symtable, module) {
  define_by(module, &SyntaxService::define_symtable);
}

KR_BUILTIN_MODULE(_tokenize, module) {
  define_by(module, &SyntaxService::define_tokenize);
}

}  // namespace krait

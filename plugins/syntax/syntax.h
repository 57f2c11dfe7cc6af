// What the parts of the plugin `syntax` share.
#pragma once

#include <krait/abi/parser.h>
#include <layouts/allocation.h>
#include <services/syntax.h>
#include <support/system_text.h>

#include <algorithm>
#include <span>

namespace krait {

inline const KrParserService* parser = nullptr;

void define_ast(const ModuleBuilder& module);
void define_symtable(const ModuleBuilder& module);
void define_tokenize(const ModuleBuilder& module);

}  // namespace krait

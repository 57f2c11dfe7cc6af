// The module `_symtable`: the scopes of a source, as the objects that `symtable` wraps.
#include <compiler_support/future.h>

#include <unordered_map>

#include "syntax.h"

namespace krait {
namespace {

constexpr int kBindingShift = 12;

struct Entry : Object {
  Ref name;
  Ref symbols;  // a dict from each name to its flags and its binding
  Ref parameters;
  Ref children;
  KrScopeKind kind = KR_SCOPE_MODULE;
  int32_t line = 0;
  bool is_nested = false;

  void traverse(Visitor& visit) { visit(name, symbols, parameters, children); }
};

RefTo<Entry> make_entry(Thread& thread, const KrScope& scope) {
  RefTo<Entry> self = KR_TRY(create<Entry>(thread));
  self->name = KR_TRY(intern(thread, view_of(scope.name)));
  self->symbols = KR_TRY(make_dict(thread));
  self->parameters = KR_TRY(make_list(thread, {}));
  self->children = KR_TRY(make_list(thread, {}));
  self->kind = scope.kind;
  self->line = scope.kind == KR_SCOPE_MODULE ? 0 : scope.span.line;
  self->is_nested = (scope.traits & KR_SCOPE_IS_NESTED) != 0;
  for (const KrSymbol& symbol : std::span(scope.symbols, scope.symbol_count)) {
    const Value flags = Value::from_small_int(symbol.flags | symbol.binding << kBindingShift);
    KR_TRY(dict_set(thread, self->symbols, KR_TRY(intern(thread, view_of(symbol.name))), flags));
  }
  for (const KrText name : std::span(scope.parameters, scope.parameter_count)) {
    KR_TRY(list_append(thread, self->parameters, KR_TRY(intern(thread, view_of(name)))));
  }
  return self;
}

// An inlined comprehension hands its children to its parent. Annotations that become strings do not
// show at all.
Ref make_entries(Thread& thread, const KrScopeTable& table, bool hides_annotations) {
  std::unordered_map<const KrScope*, RefTo<Entry>> entries;
  for (const KrScope* scope : std::span(table.scopes, table.scope_count)) {
    const RefTo<Entry> parent = entries[scope->parent];
    if ((scope->traits & KR_SCOPE_IS_INLINED) != 0) {
      entries[scope] = parent;
      continue;
    }
    const RefTo<Entry> entry = entries[scope] = KR_TRY(make_entry(thread, *scope));
    if (parent && !(hides_annotations && scope->kind == KR_SCOPE_ANNOTATIONS)) {
      KR_TRY(list_append(thread, parent->children, entry));
    }
  }
  return entries[table.scopes[0]];
}

Ref symbol_table(Thread& thread, Value source, Value path, std::string_view mode_name) {
  const Ref filename = KR_TRY(filename_from(thread, path));
  const std::string text =
      KR_TRY(text_of_source(thread, source, "symtable() arg 1 must be a string or bytes object"));
  const std::optional<KrCompileMode> mode = mode_named(mode_name);
  if (!mode || mode == KR_MODE_FUNCTION_TYPE) {
    return raise(thread, ValueError, "symtable() arg 3 must be 'exec' or 'eval' or 'single'");
  }
  const auto host = open_compilation(thread, {text, !source.is_str(), filename}, {.mode = *mode});
  KrAstMod* tree = KR_TRY(host->parse());
  const KrScopeTable* table = KR_TRY(host->analyze(*tree));
  const bool hides_annotations = compiler::run_stage(host.get(), [&](compiler::Host stage) {
    return compiler::scan_future(stage, host->options, *tree).has_string_annotations();
  });
  return make_entries(thread, *table, hides_annotations);
}

void define_entry(Thread& thread) {
  const TypeBuilder type = define_native_type<Entry>(thread, "symtable entry", nullptr);
  type.property("name", nullptr, [](Entry& self) -> Value { return self.name; });
  type.property("symbols", nullptr, [](Entry& self) -> Value { return self.symbols; });
  type.property("varnames", nullptr, [](Entry& self) -> Value { return self.parameters; });
  type.property("children", nullptr, [](Entry& self) -> Value { return self.children; });
  type.property("type", nullptr, [](Entry& self) { return static_cast<int>(self.kind); });
  type.property("lineno", nullptr, [](Entry& self) { return self.line; });
  type.property("nested", nullptr, [](Entry& self) { return self.is_nested ? 1 : 0; });
  type.property("id", nullptr, [](Value self) { return self.bits; });
  type.special("__repr__(self, /)", [](Thread& thread, Entry& self) {
    return format(thread, "<symtable entry {}({}), line {}>", self.name, Value(self).bits,
                  self.line);
  });
}

constexpr std::pair<const char*, int> kConstants[] = {
    {"USE", KR_USE},
    {"DEF_GLOBAL", KR_DEF_GLOBAL},
    {"DEF_NONLOCAL", KR_DEF_NONLOCAL},
    {"DEF_LOCAL", KR_DEF_LOCAL},
    {"DEF_PARAM", KR_DEF_PARAM},
    {"DEF_TYPE_PARAM", KR_DEF_TYPE_PARAM},
    {"DEF_FREE_CLASS", KR_DEF_FREE_CLASS},
    {"DEF_IMPORT", KR_DEF_IMPORT},
    {"DEF_BOUND", KR_DEF_BOUND},
    {"DEF_ANNOT", KR_DEF_ANNOT},
    {"DEF_COMP_ITER", KR_DEF_COMP_ITER},
    {"DEF_COMP_CELL", KR_DEF_COMP_CELL},
    {"TYPE_FUNCTION", KR_SCOPE_FUNCTION},
    {"TYPE_CLASS", KR_SCOPE_CLASS},
    {"TYPE_MODULE", KR_SCOPE_MODULE},
    {"TYPE_ANNOTATION", KR_SCOPE_ANNOTATIONS},
    {"TYPE_TYPE_ALIAS", KR_SCOPE_TYPE_ALIAS},
    {"TYPE_TYPE_PARAMETERS", KR_SCOPE_TYPE_PARAMETERS},
    {"TYPE_TYPE_VARIABLE", KR_SCOPE_TYPE_VARIABLE},
    {"LOCAL", KR_BINDING_LOCAL},
    {"GLOBAL_EXPLICIT", KR_BINDING_GLOBAL_EXPLICIT},
    {"GLOBAL_IMPLICIT", KR_BINDING_GLOBAL_IMPLICIT},
    {"FREE", KR_BINDING_FREE},
    {"CELL", KR_BINDING_CELL},
    {"SCOPE_OFF", kBindingShift},
    {"SCOPE_MASK", 0xf},
};

}  // namespace

void define_symtable(const ModuleBuilder& module) {
  define_entry(module.thread());
  module.function("symtable(source, filename, startstr, /)",
                  "Return the entry for the outermost scope of the source.", named<symbol_table>);
  for (const auto& [name, value] : kConstants) {
    module.attribute(name, value);
  }
}

}  // namespace krait

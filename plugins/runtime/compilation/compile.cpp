// Passes source through the three stages.
#include "compilation/compile.h"

#include "compilation/host.h"

namespace krait {

Ref compile_source(Thread& thread, const Source& source, KrCompileMode mode, uint32_t flags,
                   int32_t optimize) {
  const std::string_view filename = KR_TRY(str_text(thread, source.filename));
  const KrCompileOptions options{sizeof options, mode, flags, optimize, text_from(filename)};
  Compilation host(thread, source);

  KrAstMod* tree = stages.parser->parse(&host, &options, text_from(source.text), source.is_bytes);
  const KrScopeTable* scopes =
      tree != nullptr ? stages.symtable->analyze(&host, &options, tree) : nullptr;
  const KrConstant code =
      scopes != nullptr ? stages.codegen->generate(&host, &options, tree, scopes) : 0;
  if (code == 0 && !is_raising(thread)) {
    return raise(thread, SystemError, "a compiler plugin failed and gave no reason");
  }
  return Value::from_bits(code);
}

Ref evaluate(Thread& thread, Value code, Value globals, Value locals, Value closure) {
  if (!find_name(globals, "__builtins__"_name)) {
    const Value builtins =
        thread.frame != nullptr ? frame_builtins(thread.frame) : globals_of(world().builtins);
    KR_TRY(dict_set(thread, globals, "__builtins__"_name, builtins));
  }
  return run_code(thread, code, globals, locals, closure);
}

}  // namespace krait

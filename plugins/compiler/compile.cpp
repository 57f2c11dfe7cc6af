// Passes source through the three stages.
#include "host.h"

namespace krait {

namespace {

const SyntaxService* syntax = nullptr;

// Passes on a stage's result, and makes sure that a failure has its exception.
template <class T>
T checked(Thread& thread, T result) {
  if (!result && !is_raising(thread)) {
    raise(thread, SystemError, "a compiler plugin failed and gave no reason");
  }
  return result;
}

Ref finish(Host& host, KrAstMod& tree) {
  if ((host.options.flags & KR_ONLY_TREE) != 0) {
    KR_TRY(Status(checked(host.thread, stages.codegen->optimize(&host, &host.options, &tree))));
    return KR_TRY(load_syntax(host.thread))->tree_to_python(host.thread, tree);
  }
  const KrScopeTable* scopes = KR_TRY(host.analyze(tree));
  const KrConstant code = stages.codegen->generate(&host, &host.options, &tree, scopes);
  return Value::from_bits(checked(host.thread, code));
}

}  // namespace

KrAstMod* Host::parse() {
  if (const size_t null = source.text.find('\0'); source.is_script && null != source.text.npos) {
    source.text = source.text.substr(0, null);
    const auto line = static_cast<int32_t>(1 + std::ranges::count(source.text, '\n'));
    raise_diagnostic(*this, KR_SYNTAX_ERROR, "source code cannot contain null bytes",
                     {line, -1, line, -1});
    return nullptr;
  }
  KrAstMod* tree = stages.parser->parse(this, &options, text_from(source.text), source.is_bytes);
  is_parsed = true;
  return checked(thread, tree);
}

const KrScopeTable* Host::analyze(KrAstMod& tree) {
  return checked(thread, stages.symtable->analyze(this, &options, &tree));
}

std::unique_ptr<Compilation> open_compilation(Thread& thread, const Source& source,
                                              const CompileRequest& request) {
  return std::make_unique<Host>(thread, source, request);
}

const SyntaxService* load_syntax(Thread& thread) {
  if (syntax == nullptr) {
    const auto* loaded = static_cast<const SyntaxService*>(load_service(thread, KR_SYNTAX_SERVICE));
    syntax = loaded != nullptr && loaded->start(thread).ok() ? loaded : nullptr;
  }
  return syntax;
}

Result<bool> is_tree(Thread& thread, Value object) {
  return syntax != nullptr ? syntax->is_tree(thread, object) : false;
}

Ref compile_source(Thread& thread, const Source& source, const CompileRequest& request) {
  if (is_audited()) {
    const Ref text = KR_TRY(make_bytes(thread, source.text));
    KR_TRY(raise_audit_event(thread, "compile"_name, {text, source.filename}));
  }
  Host host(thread, source, request);
  return finish(host, *KR_TRY(host.parse()));
}

Ref compile_tree(Thread& thread, Value tree, Value filename, const CompileRequest& request) {
  KR_TRY(raise_audit_event(thread, "compile"_name, {tree, None}));
  Host host(thread, {"", false, filename}, request);
  host.is_parsed = true;
  KrAstMod* converted = KR_TRY(syntax->tree_from_python(host, tree));
  return finish(host, *converted);
}

Ref evaluate(Thread& thread, Value code, Value globals, Value locals, Value closure) {
  if (!find_name(globals, "__builtins__"_name)) {
    const Value builtins = thread.frame != nullptr
                               ? frame_builtins(thread.frame)
                               : Value(world().builtins.as<Module>().attributes);
    KR_TRY(dict_set(thread, globals, "__builtins__"_name, builtins));
  }
  return run_code(thread, code, globals, locals, closure);
}

}  // namespace krait

// The built-in functions that compile and run source, and those that give its namespaces.
#include "compiler.h"

namespace krait {
namespace {

constexpr uint32_t kFutureFlags = 0x1fe0000;
constexpr uint32_t kCompileFlags = KR_DONT_IMPLY_DEDENT | KR_ONLY_TREE | KR_KEEP_TYPE_COMMENTS |
                                   KR_ALLOW_TOP_LEVEL_AWAIT | KR_ALLOW_INCOMPLETE_INPUT |
                                   KR_OPTIMIZE_TREE;

uint32_t inherited_flags(const Thread& thread) {
  return thread.frame != nullptr ? thread.frame->code->flags & kFutureFlags : 0;
}

Ref compile(Thread& thread, Value source, Value path, std::string_view mode_name,
            std::optional<int64_t> given_flags, std::optional<bool> dont_inherit,
            std::optional<int64_t> optimize, std::optional<int64_t> feature_version) {
  const Ref filename = KR_TRY(filename_from(thread, path));
  int64_t flags = given_flags.value_or(0);
  if ((flags & ~int64_t{kFutureFlags | kCompileFlags | KR_CODE_NESTED}) != 0) {
    return raise(thread, ValueError, "compile(): unrecognised flags");
  }
  if (optimize.value_or(0) < -1 || optimize.value_or(0) > 2) {
    return raise(thread, ValueError, "compile(): invalid optimize value");
  }
  flags |= dont_inherit.value_or(false) ? 0 : inherited_flags(thread);
  const bool wants_tree = (flags & KR_ONLY_TREE) != 0;
  const std::optional<KrCompileMode> mode = mode_named(mode_name);
  if (!mode) {
    return raise(thread, ValueError, "compile() mode must be 'exec', 'eval'{}",
                 wants_tree ? ", 'single' or 'func_type'" : " or 'single'");
  }
  if (mode == KR_MODE_FUNCTION_TYPE && !wants_tree) {
    return raise(thread, ValueError, "compile() mode 'func_type' requires flag PyCF_ONLY_AST");
  }
  CompileRequest request{*mode, static_cast<uint32_t>(flags),
                         static_cast<int32_t>(optimize.value_or(-1))};
  if (wants_tree && feature_version.value_or(-1) >= 0) {
    request.feature_version = std::clamp<int64_t>(*feature_version, 1, INT32_MAX);
  }
  if (KR_TRY(is_tree(thread, source))) {
    return compile_tree(thread, source, filename, request);
  }
  const std::string text = KR_TRY(
      text_of_source(thread, source, "compile() arg 1 must be a string, bytes or AST object"));
  return compile_source(thread, {text, !source.is_str(), filename}, request);
}

KrFrame* current_frame(Thread& thread) {
  if (thread.frame == nullptr) {
    raise(thread, SystemError, "frame does not exist");
  }
  return thread.frame;
}

Ref current_globals(Thread& thread) {
  return KR_TRY(current_frame(thread))->globals;
}

Ref current_locals(Thread& thread) {
  return locals_of(thread, *KR_TRY(current_frame(thread)));
}

bool is_mapping(Value value) {
  return class_of(value).special(Special::GetItem) != nullptr;
}

Ref run_in(Thread& thread, Value code, Value globals, Value locals, Value closure) {
  KR_TRY(raise_audit_event(thread, "exec"_name, {code}));
  if (globals.is_absent_or_none()) {
    const Ref own = KR_TRY(locals.is_absent_or_none() ? current_locals(thread) : Ref(locals));
    return evaluate(thread, code, KR_TRY(current_globals(thread)), own, closure);
  }
  return evaluate(thread, code, globals, locals.is_absent_or_none() ? globals : locals, closure);
}

Ref code_to_run(Thread& thread, Value source, KrCompileMode mode) {
  if (source.is<Code>()) {
    return source;
  }
  const bool is_eval = mode == KR_MODE_EVAL;
  std::string text =
      KR_TRY(text_of_source(thread, source,
                            is_eval ? "eval() arg 1 must be a string, bytes or code object"
                                    : "exec() arg 1 must be a string, bytes or code object"));
  text.erase(0, is_eval ? text.find_first_not_of(" \t") : 0);
  return compile_source(thread, {text, !source.is_str(), "<string>"_name},
                        {mode, inherited_flags(thread)});
}

Ref eval(Thread& thread, Value source, Value globals, Value locals) {
  if (!locals.is_absent_or_none() && !is_mapping(locals)) {
    return raise(thread, TypeError, "locals must be a mapping");
  }
  if (!globals.is_absent_or_none() && !globals.is_dict()) {
    return raise(thread, TypeError,
                 is_mapping(globals) ? "globals must be a real dict; try eval(expr, {{}}, mapping)"
                                     : "globals must be a dict");
  }
  const Ref code = KR_TRY(code_to_run(thread, source, KR_MODE_EVAL));
  if (code.as<Code>().free_count != 0) {
    return raise(thread, TypeError, "code object passed to eval() may not contain free variables");
  }
  return run_in(thread, code, globals, locals, {});
}

Status check_closure(Thread& thread, const Code& code, Value closure) {
  if (code.free_count == 0) {
    return closure ? raise(thread, TypeError, "cannot use a closure with this code object") : Ok;
  }
  if (!closure.is_exact<Tuple>() || closure.as<Tuple>().size != code.free_count ||
      !std::ranges::all_of(tuple_items(closure), &Value::is<Cell>)) {
    return raise(thread, TypeError, "code object requires a closure of exactly length {}",
                 code.free_count);
  }
  return Ok;
}

Status exec(Thread& thread, Value source, Value globals, Value locals, Value given_closure) {
  if (!globals.is_absent_or_none() && !globals.is_dict()) {
    return raise(thread, TypeError, "exec() globals must be a dict, not {!t}", globals);
  }
  if (!locals.is_absent_or_none() && !is_mapping(locals)) {
    return raise(thread, TypeError, "locals must be a mapping or None, not {!t}", locals);
  }
  const Value closure = given_closure.is_absent_or_none() ? Value() : given_closure;
  if (closure && !source.is<Code>()) {
    return raise(thread, TypeError, "closure can only be used when source is a code object");
  }
  const Ref code = KR_TRY(code_to_run(thread, source, KR_MODE_EXEC));
  KR_TRY(check_closure(thread, code.as<Code>(), closure));
  KR_TRY(run_in(thread, code, globals, locals, closure));
  return Ok;
}

Ref vars(Thread& thread, Value object) {
  if (object.is_absent()) {
    return current_locals(thread);
  }
  Ref dict = find_attribute(thread, object, "__dict__"_name);
  return dict.is_absent() ? raise(thread, TypeError, "vars() argument must have __dict__ attribute")
                          : std::move(dict);
}

}  // namespace

Result<std::string> text_of_source(Thread& thread, Value source, const char* complaint) {
  if (source.is_str()) {
    const Ref encoded = KR_TRY(encode_str(thread, source, "utf-8", "strict"));
    return std::string(bytes_data(encoded));
  }
  Result<Buffer> buffer = Buffer::of(thread, source);
  if (!buffer.ok()) {
    take_exception(thread);
    return raise(thread, TypeError, "{}", complaint);
  }
  return std::string(buffer.value().bytes());
}

Ref filename_from(Thread& thread, Value given) {
  Ref path = given;
  if (!path.is_str() && !path.is_bytes()) {
    const Ref method = KR_TRY(find_special_method(thread, given, "__fspath__"_name));
    path = method.is_absent() ? path : KR_TRY(call(thread, method, {}));
  }
  if (!path.is_str() && !path.is_bytes()) {
    return raise(thread, TypeError, "expected str, bytes or os.PathLike object, not {!t}", path);
  }
  return path.is_str() ? path : str_from_system(thread, bytes_data(path));
}

std::optional<KrCompileMode> mode_named(std::string_view name) {
  constexpr std::string_view kNames[] = {"exec", "eval", "single", "func_type"};
  const auto* found = std::ranges::find(kNames, name);
  if (found == std::end(kNames)) {
    return std::nullopt;
  }
  return static_cast<KrCompileMode>(found - kNames);
}

void define_evaluation(const Builder& builtins) {
  builtins.function(
      "compile(source, filename, mode, flags=0, dont_inherit=False, optimize=-1, *, "
      "_feature_version=-1)",
      "Compile source or a tree to a code object. mode is 'exec', 'eval' or 'single'.",
      named<compile>);
  builtins.function("eval(source, /, globals=None, locals=None)",
                    "Return the value of an expression, given as source or as code.", named<eval>);
  builtins.function("exec(source, /, globals=None, locals=None, *, closure=None)",
                    "Run statements, given as source or as code.", named<exec>);
  builtins.function("globals()", "Return the dict of the caller's global variables.",
                    named<current_globals>);
  builtins.function("locals()", "Return a mapping of the caller's local variables.",
                    named<current_locals>);
  builtins.function("vars(object=<unrepresentable>, /)",
                    "Return an object's __dict__ or, without an argument, locals().", named<vars>);
}

}  // namespace krait

#include "generator.h"

#include "flow/passes.h"
#include "syntax/docstring.h"

namespace krait::codegen {
namespace {

// Enough for the flow graph of most functions. A larger one takes the rest from the heap.
constexpr size_t kScratchSize = size_t{96} * 1024;

// Nodes are aligned to eight bytes, which leaves room for the kind.
uint64_t scope_key(KrScopeKind kind, const void* node) {
  return reinterpret_cast<uintptr_t>(node) << 3 | kind;
}

}  // namespace

Generator::Generator(Host host, const KrCompileOptions& options, Future future,
                     const KrScopeTable& scopes)
    : host_(host),
      options_(options),
      future_(future),
      none_(host.none()),
      scopes_(scopes),
      finished_(scopes.scope_count),
      scratch_(new std::byte[kScratchSize]) {
  for (const KrScope* scope : std::span(scopes.scopes, scopes.scope_count)) {
    int number = scope_keys_.size();
    if (scope_keys_.add(scope_key(scope->kind, scope->node)) != number) {
      host_.fail(KR_INVALID_TREE, "a node of the tree has two parents", scope->span);
    }
  }
}

KrConstant Generator::generate(const KrAstMod& tree) {
  enter(scope_of(KR_SCOPE_MODULE, &tree), "<module>", 1);
  emit({0, 0, 1, 0}, KR_RESUME);
  if (tree.kind == KR_AST_EXPRESSION) {
    compile(tree.expression.body);
    emit(kNoSpan, KR_RETURN_VALUE);
    return leave().code;
  }

  bool is_module = tree.kind == KR_AST_MODULE;
  const KrAstStmtList& body = is_module ? tree.module.body : tree.interactive.body;
  KrSpan at = body.count == 0 ? KrSpan{1, 0, 1, 0} : body.items[0]->span;
  is_interactive_ = !is_module;
  if (unit_->has(KR_SCOPE_HAS_CONDITIONAL_ANNOTATIONS)) {
    emit(at, KR_BUILD_SET, 0);
    emit(at, KR_STORE_NAME, name_number("__conditional_annotations__"));
  }
  compile_body(body, at, is_module);
  return_none();
  return leave().code;
}

// The body of a module or a class.
void Generator::compile_body(const KrAstStmtList& body, KrSpan at, bool may_have_docstring) {
  if (future_.has_string_annotations() && unit_->has(KR_SCOPE_HAS_ANNOTATIONS)) {
    emit(at, KR_SETUP_ANNOTATIONS);
  }
  Expr docstring = may_have_docstring ? find_docstring(host_, body) : nullptr;
  if (docstring != nullptr && options_.optimize < 2) {
    load_str(docstring->span, clean_docstring(host_.text_of(docstring->constant.value)));
    store_name(kNoSpan, "__doc__");
  }
  compile_after_docstring(body, docstring);
  compile_deferred_annotations(at);
}

void Generator::compile_after_docstring(const KrAstStmtList& body, Expr docstring) {
  if (docstring == nullptr) {
    return compile(body);
  }
  if (body.count == 1 && options_.optimize >= 2) {
    // A `pass` stands where the dropped docstring was.
    KrSpan span = body.items[0]->span;
    emit({span.line, span.column, span.line, span.column + 4}, KR_NOP);
  }
  compile(KrAstStmtList{body.items + 1, body.count - 1});
}

const KrScope& Generator::scope_of(KrScopeKind kind, const void* node) const {
  int number = scope_keys_.find(scope_key(kind, node));
  if (number < 0) {
    host_.fail(KR_INVALID_TREE, "the symbol table lacks a scope", kNoSpan);
  }
  return *scopes_.scopes[number];
}

void Generator::enter(const KrScope& scope, Name name, int first_line) {
  unit_ = units_.emplace_back(std::make_unique<Unit>(host_, scope, unit_)).get();
  unit_->set_name(name);
  code().first_line = first_line;
  code().flags |= future_.flags & kFutureFlags;
  if (!spare_buffers_.empty()) {
    code().instructions = std::move(spare_buffers_.back().instructions);
    code().is_label_used = std::move(spare_buffers_.back().is_label_used);
    spare_buffers_.pop_back();
  }
  if (!unit_->is_module()) {
    emit({first_line, 0, first_line, 0}, KR_RESUME);
  }
}

Generator::Compiled Generator::leave() {
  Compiled& finished = finished_[scope_keys_.find(scope_key(unit_->scope.kind, unit_->scope.node))];
  if (finished.code == 0) {
    Memory memory(scratch_.get(), kScratchSize);
    const std::vector<Name>& free = code().free.keys();
    Name* kept = host_.allocate<Name>(free.size());
    std::copy(free.begin(), free.end(), kept);
    finished = {finish_code(host_, code(), options_.filename, memory), {kept, free.size()}};
  }
  code().instructions.clear();
  code().is_label_used.clear();
  spare_buffers_.push_back({std::move(code().instructions), std::move(code().is_label_used)});
  unit_ = unit_->parent;
  units_.pop_back();
  return finished;
}

// Some source is translated more than once, such as a `finally` body. A scope in it keeps its first
// code object, and is skipped from then on, or nesting would take exponential time.
const Generator::Compiled* Generator::find_finished(const KrScope& scope) const {
  const Compiled& compiled = finished_[scope_keys_.find(scope_key(scope.kind, scope.node))];
  return compiled.code != 0 ? &compiled : nullptr;
}

// A `finally` body is translated more than once, but warns once.
void Generator::warn(KrSpan at, std::initializer_list<std::string_view> parts) {
  std::string key = join(parts).append(reinterpret_cast<const char*>(&at), sizeof(at));
  if (!warnings_given_.contains(key)) {
    warnings_given_.add(host_.keep(key));
    host_.warn(at, parts);
  }
}

void Generator::emit_intrinsic(KrSpan at, KrIntrinsic intrinsic) {
  if (intrinsic < KR_BINARY_INTRINSICS) {
    emit(at, KR_CALL_INTRINSIC_1, intrinsic);
  } else {
    emit(at, KR_CALL_INTRINSIC_2, intrinsic - KR_BINARY_INTRINSICS);
  }
}

void Generator::load_names(KrSpan at, std::span<const Name> names) {
  std::vector<KrConstant> items;
  items.reserve(names.size());
  for (Name name : names) {
    items.push_back(host_.str(name));
  }
  load(at, host_.tuple(items));
}

}  // namespace krait::codegen

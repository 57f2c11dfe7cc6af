// The context that operators use. It is the value of a context variable, so each thread and each
// task has its own.
#include "objects.h"

namespace krait::decimal {
namespace {

Value variable;
Value get_variable;  // `ContextVar.get`, which is looked up only once

// What `localcontext` returns.
struct Manager : Object {
  Ref inner;
  Ref outer;

  void traverse(Visitor& visit) { visit(inner, outer); }
};

// Returns the context that is now in use. For one of the module's templates, that is a copy.
RefTo<Context> set_context(Thread& thread, Value given) {
  if (!is_native<Context>(given)) {
    return raise(thread, TypeError, "argument must be a context");
  }
  RefTo<Context> context = given.as<Context>();
  if (is_template(*context)) {
    context = KR_TRY(copy_context(thread, *context));
    context->settings.status = 0;
  }
  KR_TRY(call_method(thread, "set"_name, {variable, context}));
  return context;
}

Ref make_manager(Thread& thread, Value given, Arguments changes) {
  RefTo<Manager> manager = KR_TRY(create<Manager>(thread));
  manager->outer = KR_TRY(current_context(thread));
  manager->inner = KR_TRY(copy_context(thread, *KR_TRY(context_or_current(thread, given))));
  if (changes.keywords) {
    KR_TRY(call(thread, KR_TRY(get_attribute(thread, manager->inner, "__init__"_name)), changes));
  }
  return manager;
}

Status switch_to(Thread& thread, Value context) {
  KR_TRY(set_context(thread, context));
  return Ok;
}

Status make_variable(Thread& thread) {
  const Ref module = KR_TRY(import_module(thread, "_contextvars"));
  variable =
      KR_TRY(call_method(thread, "ContextVar"_name, {module, "decimal_context"_name})).leak();
  get_variable = KR_TRY(get_attribute(thread, type_of(variable), "get"_name)).leak();
  return Ok;
}

}  // namespace

RefTo<Context> current_context(Thread& thread) {
  Ref found = KR_TRY(call(thread, get_variable, {variable, None}));
  if (found.is_none()) {
    return set_context(thread, *default_context);
  }
  // A program can reach the variable through `copy_context()`, and set it to anything.
  if (!is_native<Context>(found)) {
    return raise(thread, TypeError, "the current decimal context is of type {!t}", found);
  }
  return RefTo<Context>(std::move(found));
}

RefTo<Context> context_or_current(Thread& thread, Value given) {
  if (given.is_absent_or_none()) {
    return current_context(thread);
  }
  if (!is_native<Context>(given)) {
    return raise(thread, TypeError, "optional argument must be a context");
  }
  return given.as<Context>();
}

void define_current_context(const ModuleBuilder& module) {
  if (is_raising(module.thread()) || !make_variable(module.thread()).ok()) {
    return;
  }
  const TypeBuilder manager = define_native_type<Manager>(
      module.thread(), "decimal.ContextManager", "Uses a context during a with statement.");
  manager.special("__enter__(self, /)",
                  [](Thread& thread, Manager& self) { return set_context(thread, self.inner); });
  manager.special("__exit__(self, /, *args)",
                  [](Thread& thread, Manager& self) { return switch_to(thread, self.outer); });

  module.function("getcontext()", "Return the context of this thread or task.",
                  named<current_context>);
  module.function("setcontext(context, /)", "Set the context of this thread or task.",
                  named<switch_to>);
  module.function("localcontext(ctx=None, **kwargs)",
                  "For a with statement: use a copy of ctx, or of the current context. The "
                  "keywords change it, as those of Context do.",
                  named<make_manager>);
}

}  // namespace krait::decimal

// The module `_contextvars`.
#include "threads/context_values.h"
#include "threads/threads.h"

namespace krait {
namespace {

using Variable = ContextVariable;

struct Context : Object {
  ContextValues values;
  Ref outer;  // the one that was current when this was entered; may be null
  bool is_entered = false;

  void traverse(Visitor& visit) { visit(values.root, outer); }
};

struct Token : Object {
  Ref context;
  Ref variable;
  Ref old_value;  // Absent if there was none
  bool is_used = false;

  void traverse(Visitor& visit) { visit(context, variable, old_value); }
};

struct Missing : Object {};
Value missing;
uint64_t variable_count = 0;

Ref make_context(Thread& thread, const ContextValues& values) {
  RefTo<Context> context = KR_TRY(create<Context>(thread));
  context->values = values;
  return context;
}

Context* current_context(Thread& thread) {
  Ref& context = python_thread(thread).context;
  if (!context) {
    context = make_context(thread, {});
  }
  return context ? &context.as<Context>() : nullptr;
}

// A `value` of Absent removes the variable.
Status assign(Thread& thread, Context& context, Value variable, Value value) {
  // The old values are released last, since a finalizer may look here.
  ContextValues changed = KR_TRY(context.values.with(thread, variable.as<Variable>(), value));
  std::swap(context.values, changed);
  return Ok;
}

template <detail::Literal kMethod>
Ref ask_as_dict(Thread& thread, Context& self) {
  return call_method(thread, operator""_name<kMethod>(), {KR_TRY(self.values.to_dict(thread))});
}

Ref has_same_values(Thread& thread, Context& self, Value other) {
  if (!is_native<Context>(other)) {
    return NotImplemented;
  }
  const Ref own = KR_TRY(self.values.to_dict(thread));
  return compare(thread, KR_EQUAL, own, KR_TRY(other.as<Context>().values.to_dict(thread)));
}

Status enter(Thread& thread, Context& self) {
  if (std::exchange(self.is_entered, true)) {
    return raise(thread, RuntimeError, "cannot enter context: {!r} is already entered",
                 Value(self));
  }
  self.outer = std::exchange(python_thread(thread).context, self);
  return Ok;
}

Status leave(Thread& thread, Context& self) {
  if (!self.is_entered) {
    return raise(thread, RuntimeError, "cannot exit context: {!r} has not been entered",
                 Value(self));
  }
  if (python_thread(thread).context != Value(self)) {
    return raise(thread, RuntimeError,
                 "cannot exit context: thread state references a different context object");
  }
  self.is_entered = false;
  python_thread(thread).context = std::move(self.outer);
  return Ok;
}

Ref run_in(Thread& thread, Context& self, Value function, Arguments arguments) {
  if (function.is_absent()) {
    return raise(thread, TypeError, "run() missing 1 required positional argument");
  }
  KR_TRY(enter(thread, self));
  Ref result = call(thread, function, arguments);
  KR_TRY(leave(thread, self));
  return result;
}

Ref look_up(Thread& thread, Context& self, Value key) {
  if (!is_native<Variable>(key)) {
    return raise(thread, TypeError, "a ContextVar key was expected, got {!r}", key);
  }
  return self.values.find(key.as<Variable>());
}

void define_context(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Context>(
      "_contextvars.Context", "A value for each context variable.", KR_TYPE_WEAKLY_REFERABLE);
  type.constructor("__new__(cls, /, *args, **kwargs)",
                   [](Thread& thread, Value /*cls*/, Arguments rest) -> Ref {
                     if (!rest.empty() || rest.keywords) {
                       return raise(thread, TypeError, "Context() does not accept any arguments");
                     }
                     return make_context(thread, {});
                   });
  type.method("run(self, callable=..., /, *args, **kwargs)", "Make a call in this context.",
              named<run_in>);
  type.method("_enter(self, /)", "For extensions: make this context current.", named<enter>);
  type.method("_exit(self, /)", "Undo _enter().", named<leave>);
  type.method("copy(self, /)", "Return a context with the same values.",
              [](Thread& thread, Context& self) { return make_context(thread, self.values); });
  type.method("get(self, key, default=None, /)", "Return a variable's value, or default.",
              [](Thread& thread, Context& self, Value key, Value fallback) -> Ref {
                return KR_TRY(look_up(thread, self, key)).or_else(fallback.or_else(None));
              });
  type.special("__getitem__(self, key, /)", [](Thread& thread, Context& self, Value key) -> Ref {
    Ref value = look_up(thread, self, key);
    return value.is_absent() ? raise_with(thread, KeyError, key) : std::move(value);
  });
  type.special("__contains__(self, key, /)",
               [](Thread& thread, Context& self, Value key) -> Result<bool> {
                 return !KR_TRY(look_up(thread, self, key)).is_absent();
               });
  type.special("__len__(self, /)", [](Context& self) { return self.values.size; });
  type.special("__iter__(self, /)", named<ask_as_dict<"__iter__">>);
  type.method("keys(self, /)", "Return the variables that are set.", named<ask_as_dict<"keys">>);
  type.method("values(self, /)", "Return their values.", named<ask_as_dict<"values">>);
  type.method("items(self, /)", "Return pairs of both.", named<ask_as_dict<"items">>);
  type.special("__eq__(self, value, /)", named<has_same_values>);
  type.attribute("__hash__", None);
}

Ref get(Thread& thread, Variable& self, Value fallback) {
  const Ref& context = python_thread(thread).context;
  const Value found = context ? context.as<Context>().values.find(self) : Absent;
  const Value value = found.or_else(fallback.or_else(self.fallback));
  return value.is_absent() ? raise_with(thread, LookupError, self) : Ref(value);
}

Ref set(Thread& thread, Variable& self, Value value) {
  Context& context = *KR_TRY(current_context(thread));
  RefTo<Token> token = KR_TRY(create<Token>(thread));
  token->context = context;
  token->variable = self;
  token->old_value = context.values.find(self);
  KR_TRY(assign(thread, context, self, value));
  return token;
}

Status reset(Thread& thread, Variable& self, Value given) {
  if (!is_native<Token>(given)) {
    return raise(thread, TypeError, "expected an instance of Token, got {!r}", given);
  }
  Token& token = given.as<Token>();
  if (token.is_used) {
    return raise(thread, RuntimeError, "{!r} has already been used once", given);
  }
  if (token.variable != Value(self)) {
    return raise(thread, ValueError, "{!r} was created by a different ContextVar", given);
  }
  if (token.context != python_thread(thread).context) {
    return raise(thread, ValueError, "{!r} was created in a different Context", given);
  }
  token.is_used = true;
  return assign(thread, token.context.as<Context>(), self, token.old_value);
}

void define_variable(const ModuleBuilder& module) {
  const TypeBuilder type = module.type<Variable>("_contextvars.ContextVar",
                                                 "A variable whose value depends on the context.");
  type.constructor("__new__(cls, name, /, *, default=<unrepresentable>)",
                   [](Thread& thread, Value /*cls*/, Value name, Value fallback) -> Ref {
                     if (!name.is_str()) {
                       return raise(thread, TypeError, "context variable name must be a str");
                     }
                     KR_TRY(hash_of(thread, name));
                     RefTo<Variable> self = KR_TRY(create<Variable>(thread));
                     self->name = name;
                     self->fallback = fallback;
                     self->serial = variable_count++;
                     return self;
                   });
  type.property("name", nullptr, [](Variable& self) { return self.name; });
  type.method("get(self, default=<unrepresentable>, /)",
              "Return the value in the current context, or else a default.", named<get>);
  type.method("set(self, value, /)", "Set the value, and return a token for reset().", named<set>);
  type.method("reset(self, token, /)", "Undo the set() that made the token.", named<reset>);
  type.class_method("__class_getitem__(cls, item, /)", nullptr, named<make_generic_alias>);
  type.special("__repr__(self, /)", [](Thread& thread, Variable& self) {
    return self.fallback.is_absent()
               ? format(thread, "<ContextVar name={!r} at {}>", self.name, address_text(self))
               : format(thread, "<ContextVar name={!r} default={!r} at {}>", self.name,
                        self.fallback, address_text(self));
  });
}

void define_token(const ModuleBuilder& module) {
  Thread& thread = module.thread();
  define_native_type<Missing>(thread, "_contextvars.Token.MISSING", nullptr)
      .special("__repr__(self, /)", [](Value /*self*/) { return "<Token.MISSING>"; });
  missing = is_raising(thread) ? Value() : create<Missing>(thread).leak();

  const TypeBuilder type = module.type<Token>("_contextvars.Token", "Undoes a ContextVar.set().");
  type.attribute("MISSING", missing);
  type.attribute("__hash__", None);
  type.property("var", nullptr, [](Token& self) { return self.variable; });
  type.property("old_value", nullptr, [](Token& self) { return self.old_value.or_else(missing); });
  type.class_method("__class_getitem__(cls, item, /)", nullptr, named<make_generic_alias>);
  type.special("__enter__(self, /)", [](Value self) { return self; });
  type.special("__exit__(self, type, val, tb, /)", [](Thread& thread, Token& self) {
    return reset(thread, self.variable.as<Variable>(), self);
  });
  type.special("__repr__(self, /)", [](Thread& thread, Token& self) {
    return format(thread, "<Token{} var={!r} at {}>", self.is_used ? " used" : "", self.variable,
                  address_text(self));
  });
}

}  // namespace

bool is_context(Value value) {
  return native_type<Context> && is_native<Context>(value);
}

KR_BUILTIN_MODULE(_contextvars, module) {
  define_context(module);
  define_variable(module);
  define_token(module);
  module.function("copy_context()", "Return a copy of the current context.",
                  [](Thread& thread) -> Ref {
                    return make_context(thread, KR_TRY(current_context(thread))->values);
                  });
}

}  // namespace krait

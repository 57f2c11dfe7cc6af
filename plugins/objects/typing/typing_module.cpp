// The module `_typing`: type aliases, Generic, and what `def f[T]` and `type A = ...` do.
#include "typing/typing.h"

namespace krait {
namespace {

constexpr int64_t kValueFormat = 1;
constexpr int64_t kStringFormat = 4;

// The `evaluate_` function of a value that was given ready-made.
struct ConstantEvaluator : Object {
  Ref value;

  void traverse(Visitor& visit) { visit(value); }
};

Ref evaluate_constant(Thread& thread, ConstantEvaluator& self, int64_t format) {
  if (format != kStringFormat) {
    return self.value;
  }
  StrBuilder text;
  const bool is_tuple = self.value.is_tuple();
  text.append(is_tuple ? "(" : "");
  KR_TRY(append_annotations(thread, text,
                            is_tuple ? tuple_items(self.value) : Items(&self.value, 1), ", "));
  text.append(is_tuple ? ")" : "");
  return text.finish(thread);
}

// A tuple of the parameters, with each TypeVarTuple starred.
Ref with_tuples_unpacked(Thread& thread, Value parameters) {
  RefVector items;
  for (const Value parameter : tuple_items(parameters)) {
    items.push_back(is_native<TypeVariableTuple>(parameter) ? KR_TRY(unpack(thread, parameter))
                                                            : Ref(parameter));
  }
  return make_tuple(thread, items);
}

// ---- Type aliases ----

struct TypeAlias : Object {
  Ref name;
  Ref parameters;
  Ref module;
  Lazy value;

  void traverse(Visitor& visit) {
    visit(name, parameters, module);
    value.traverse(visit);
  }
};

Ref make_alias(Thread& thread, Value name, Value parameters, Lazy value) {
  RefTo<TypeAlias> alias = KR_TRY(allocate<TypeAlias>(thread));
  alias->name = name;
  alias->parameters = parameters.is_absent_or_none() ? world().empty_tuple : parameters;
  alias->module = calling_module(thread);
  alias->value = std::move(value);
  return alias;
}

Status check_parameters(Thread& thread, Items parameters) {
  bool has_seen_default = false;
  for (const Value parameter : parameters) {
    if (!is_native<TypeVariable>(parameter) && !is_native<ParameterSpecification>(parameter) &&
        !is_native<TypeVariableTuple>(parameter)) {
      return raise(thread, TypeError, "Expected a type param, got {!r}", parameter);
    }
    Lazy& given = parameter.as<TypeParameter>().default_value;
    const bool has_default = KR_TRY(given.get(thread, no_default())) != no_default();
    if (has_seen_default && !has_default) {
      return raise(thread, TypeError,
                   "non-default type parameter '{!r}' follows default type parameter", parameter);
    }
    has_seen_default = has_default;
  }
  return Ok;
}

Ref construct_alias(Thread& thread, Value /*cls*/, Value name, Value value, Value parameters) {
  if (!name.is_str()) {
    return raise(thread, TypeError, "typealias() argument 'name' must be str, not {!t}", name);
  }
  if (!parameters.is_absent() && !parameters.is_tuple()) {
    return raise(thread, TypeError, "type_params must be a tuple");
  }
  KR_TRY(check_parameters(thread, tuple_items(parameters.or_else(world().empty_tuple))));
  return make_alias(thread, name, parameters, {.value = value});
}

void define_alias(Thread& thread) {
  const TypeBuilder type =
      define_type<TypeAlias>(thread, "typing.TypeAliasType", "What a `type` statement makes.");
  make_unionable(type);
  type.constructor("__new__(cls, /, name, value, *, type_params=())", named<construct_alias>);
  type.special("__repr__(self, /)", [](TypeAlias& self) { return self.name; });
  type.special("__reduce__(self, /)", [](TypeAlias& self) { return self.name; });
  type.special("__getitem__(self, key, /)", [](Thread& thread, TypeAlias& self, Value key) -> Ref {
    if (tuple_items(self.parameters).empty()) {
      return raise(thread, TypeError, "Only generic type aliases are subscriptable");
    }
    return make_generic_alias(thread, self, key);
  });
  type.special("__iter__(self, /)", [](Thread& thread, Value self) -> Ref {
    return get_iterator(thread, KR_TRY(make_tuple(thread, {KR_TRY(unpack(thread, self))})));
  });
  type.property("__name__", nullptr, [](TypeAlias& self) { return self.name; });
  type.property("__module__", nullptr, [](TypeAlias& self) { return self.module; });
  type.property("__type_params__", nullptr, [](TypeAlias& self) { return self.parameters; });
  type.property("__parameters__", nullptr, [](Thread& thread, TypeAlias& self) {
    return with_tuples_unpacked(thread, self.parameters);
  });
  type.property("__value__", nullptr,
                [](Thread& thread, TypeAlias& self) { return self.value.get(thread, None); });
  type.property("evaluate_value", nullptr,
                [](Thread& thread, TypeAlias& self) { return self.value.evaluator(thread); });
}

// ---- Generic. Without the library, a generic class still works as a plain one ----

Ref generic_class(Thread& thread);

Result<bool> has_library(Thread& thread) {
  const bool is_found = static_cast<bool>(import_module(thread, "typing"));
  KR_TRY(Status(is_found || catch_exception(thread, ModuleNotFoundError)));
  return is_found;
}

Ref generic_base(Thread& thread, Value parameters) {
  const Ref generic = KR_TRY(generic_class(thread));
  if (!KR_TRY(has_library(thread))) {
    return make_generic_alias(thread, generic, parameters);
  }
  const Ref unpacked = KR_TRY(with_tuples_unpacked(thread, parameters));
  return call_typing(thread, "_GenericAlias"_name, {generic, unpacked});
}

void define_generic(const TypeBuilder& type) {
  type.class_method("__class_getitem__(cls, /, *args, **kwargs)",
                    "Return the class with type arguments.",
                    [](Thread& thread, Arguments arguments) -> Ref {
                      if (arguments.size() == 2 && !KR_TRY(has_library(thread))) {
                        return make_generic_alias(thread, arguments[0], arguments[1]);
                      }
                      return call_typing(thread, "_generic_class_getitem"_name, arguments);
                    });
  type.class_method("__init_subclass__(cls, /, *args, **kwargs)",
                    "Find a subclass's type parameters.",
                    [](Thread& thread, Arguments arguments) -> Ref {
                      return KR_TRY(has_library(thread))
                                 ? call_typing(thread, "_generic_init_subclass"_name, arguments)
                                 : Ref(None);
                    });
}

// An ordinary class, since `copyreg` treats a built-in base as one that holds a value.
Ref generic_class(Thread& thread) {
  static Value generic;
  if (!generic) {
    const Ref members = KR_TRY(make_dict(thread));
    KR_TRY(dict_set(thread, members, "__module__"_name, "typing"_name));
    KR_TRY(dict_set(thread, members, "__doc__"_name, "The base of generic classes."_name));
    KR_TRY(dict_set(thread, members, "__slots__"_name, world().empty_tuple));
    generic = KR_TRY(call(thread, builtin<Type>(), {"Generic"_name, world().empty_tuple, members}))
                  .leak();
    define_generic({thread, generic});
  }
  return is_raising(thread) ? Value() : generic;
}

template <class T>
Ref make_parameter(Thread& thread, Value name, Value bound = {}, Value constraints = {}) {
  RefTo<T> parameter = KR_TRY(allocate<T>(thread));
  parameter->name = name;
  parameter->bound.function = bound;
  parameter->constraints.function = constraints;
  parameter->infers_variance = true;
  return parameter;
}

KR_BUILTIN_MODULE(_typing, module) {
  publish_type_parameters(module);
  module.attribute("TypeAliasType", Value(builtin<TypeAlias>()));
  module.attribute("Generic", generic_class(module.thread()));
  module.attribute("Union", union_type());
  module.function("_idfunc(x, /)", "Return x.", [](Value value) { return value; });
}

}  // namespace

Ref Lazy::get(Thread& thread, Value fallback) {
  if (!value && function) {
    value = KR_TRY(call(thread, function, {Value::from_small_int(kValueFormat)}));
  }
  return value ? Value(value) : fallback;
}

Ref Lazy::evaluator(Thread& thread) const {
  if (function || !value) {
    return or_none(function);
  }
  RefTo<ConstantEvaluator> constant = KR_TRY(allocate<ConstantEvaluator>(thread));
  constant->value = value;
  return constant;
}

Value calling_module(Thread& thread) {
  return thread.frame != nullptr ? or_none(find_name(thread.frame->globals, "__name__"_name))
                                 : None;
}

Ref call_typing(Thread& thread, Value name, Arguments arguments) {
  const Ref module = KR_TRY(import_module(thread, "typing"));
  return call(thread, KR_TRY(get_attribute(thread, module, name)), arguments);
}

Ref unpack(Thread& thread, Value value) {
  const Ref module = KR_TRY(import_module(thread, "typing"));
  return get_item(thread, KR_TRY(get_attribute(thread, module, "Unpack"_name)), value);
}

Ref call_typing_intrinsic(Thread& thread, KrIntrinsic which, Value first, Value second) {
  switch (which) {
    case KR_INTRINSIC_TYPE_VARIABLE:
      return make_parameter<TypeVariable>(thread, first);
    case KR_INTRINSIC_TYPE_VARIABLE_WITH_BOUND:
      return make_parameter<TypeVariable>(thread, first, second);
    case KR_INTRINSIC_TYPE_VARIABLE_WITH_CONSTRAINTS:
      return make_parameter<TypeVariable>(thread, first, {}, second);
    case KR_INTRINSIC_PARAMETER_SPECIFICATION:
      return make_parameter<ParameterSpecification>(thread, first);
    case KR_INTRINSIC_TYPE_VARIABLE_TUPLE:
      return make_parameter<TypeVariableTuple>(thread, first);
    case KR_INTRINSIC_SET_TYPE_PARAMETER_DEFAULT:
      first.as<TypeParameter>().default_value.function = second;
      return first;
    case KR_INTRINSIC_SUBSCRIPT_GENERIC:
      return generic_base(thread, first);
    case KR_INTRINSIC_TYPE_ALIAS:
      return make_alias(thread, tuple_items(first)[0], tuple_items(first)[1],
                        {.function = tuple_items(first)[2]});
    default:
      return raise(thread, SystemError, "unknown intrinsic {}", static_cast<int>(which));
  }
}

KR_AT_BOOT(thread) {
  define_alias(thread);
  const TypeBuilder evaluator =
      define_type<ConstantEvaluator>(thread, "_typing._ConstEvaluator", nullptr);
  evaluator.special("__call__(self, format, /)", named<evaluate_constant>);
  evaluator.special("__repr__(self, /)", [](Thread& thread, ConstantEvaluator& self) {
    return format(thread, "<constevaluator {!r}>", self.value);
  });
}

}  // namespace krait

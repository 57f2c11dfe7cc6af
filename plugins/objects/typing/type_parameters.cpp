// What `def f[T]`, `class C[T]` and `type A = ...` make.
#include "model.h"
#include "typing/typing.h"

namespace krait {
namespace {

// An expression that is evaluated at its first use, so that it may name what is defined later.
struct Lazy {
  Ref function;
  Ref value;

  Ref get(Thread& thread, Value fallback) {
    constexpr Value kValueFormat = Value::from_small_int(1);
    if (!value && function) {
      value = KR_TRY(call(thread, function, {kValueFormat}));
    }
    return value ? Value(value) : fallback;
  }
};

struct TypeParameter : Object {
  Ref name;
  Lazy bound;
  Lazy constraints;
  Lazy default_value;

  void traverse(Visitor& visit) {
    visit(bound.function, bound.value, constraints.function, constraints.value,
          default_value.function, default_value.value);
  }
};

struct TypeVariable : TypeParameter {};
struct ParameterSpecification : TypeParameter {};
struct TypeVariableTuple : TypeParameter {};
struct NoDefaultType : Object {};

struct TypeAlias : Object {
  Ref name;
  Ref parameters;
  Lazy value;

  void traverse(Visitor& visit) { visit(parameters, value.function, value.value); }
};

Value no_default;
Value generic_class;

template <class T>
Ref make_parameter(Thread& thread, Value name, Value bound = {}, Value constraints = {}) {
  RefTo<T> parameter = KR_TRY(allocate<T>(thread));
  parameter->name = name;
  parameter->bound.function = bound;
  parameter->constraints.function = constraints;
  return parameter;
}

Ref make_alias(Thread& thread, Items parts) {
  RefTo<TypeAlias> alias = KR_TRY(allocate<TypeAlias>(thread));
  alias->name = parts[0];
  alias->parameters = parts[1].is_none() ? world().empty_tuple : parts[1];
  alias->value.function = parts[2];
  return alias;
}

TypeBuilder describe_parameter(const TypeBuilder& type) {
  type.special("__repr__(self, /)", [](TypeParameter& self) { return self.name; });
  type.property("__name__", nullptr, [](TypeParameter& self) { return self.name; });
  type.property("__default__", nullptr, [](Thread& thread, TypeParameter& self) {
    return self.default_value.get(thread, no_default);
  });
  type.method("has_default(self, /)", "Return whether there is a default.",
              [](TypeParameter& self) { return static_cast<bool>(self.default_value.function); });
  return type;
}

void define_parameters(Thread& thread) {
  const TypeBuilder variable =
      describe_parameter(define_type<TypeVariable>(thread, "typing.TypeVar", "Stands for a type."));
  make_unionable(variable);
  variable.property("__bound__", nullptr, [](Thread& thread, TypeParameter& self) {
    return self.bound.get(thread, None);
  });
  variable.property("__constraints__", nullptr, [](Thread& thread, TypeParameter& self) {
    return self.constraints.get(thread, world().empty_tuple);
  });
  describe_parameter(define_type<ParameterSpecification>(thread, "typing.ParamSpec",
                                                         "Stands for a function's parameters."));
  describe_parameter(define_type<TypeVariableTuple>(thread, "typing.TypeVarTuple",
                                                    "Stands for any number of types."));
  define_type<NoDefaultType>(thread, "NoDefaultType", nullptr).special("__repr__(self, /)", [] {
    return std::string_view("typing.NoDefault");
  });
  no_default = allocate<NoDefaultType>(thread).leak();
}

void define_alias(Thread& thread) {
  const TypeBuilder type =
      define_type<TypeAlias>(thread, "typing.TypeAliasType", "What a `type` statement makes.");
  make_unionable(type);
  type.special("__repr__(self, /)", [](TypeAlias& self) { return self.name; });
  type.special("__getitem__(self, key, /)", [](Thread& thread, TypeAlias& self, Value key) -> Ref {
    if (tuple_items(self.parameters).empty()) {
      return raise(thread, TypeError, "Only generic type aliases are subscriptable");
    }
    return make_generic_alias(thread, self, key);
  });
  type.property("__name__", nullptr, [](TypeAlias& self) { return self.name; });
  type.property("__type_params__", nullptr, [](TypeAlias& self) { return self.parameters; });
  type.property("__value__", nullptr,
                [](Thread& thread, TypeAlias& self) { return self.value.get(thread, None); });
}

}  // namespace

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
      return make_generic_alias(thread, generic_class, first);
    case KR_INTRINSIC_TYPE_ALIAS:
      return make_alias(thread, tuple_items(first));
    default:
      return raise(thread, SystemError, "unknown intrinsic {}", static_cast<int>(which));
  }
}

KR_AT_BOOT(thread) {
  define_parameters(thread);
  define_alias(thread);
  if (Type* generic = define_subtype(thread, "typing.Generic", "The base of generic classes.",
                                     builtin<Object>())) {
    generic_class = *generic;
    make_generic({thread, generic_class});
  }
}

}  // namespace krait

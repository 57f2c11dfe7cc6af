// TypeVar, ParamSpec and TypeVarTuple.
#include "typing/typing.h"

namespace krait {
namespace {

struct NoDefaultType : Object {};

// `P.args` and `P.kwargs`.
struct ParameterPart : Object {
  Ref origin;

  void traverse(Visitor& visit) { visit(origin); }
};

struct PositionalPart : ParameterPart {};
struct KeywordPart : ParameterPart {};

Value no_default_value;

template <class T>
RefTo<T> construct(Thread& thread, const char* function, Value name, Value default_value) {
  if (!name.is_str()) {
    return raise(thread, TypeError, "{}() argument 'name' must be str, not {!t}", function, name);
  }
  RefTo<T> self = KR_TRY(allocate<T>(thread));
  self->name = name;
  self->default_value.value = default_value.or_else(no_default_value);
  KR_TRY(set_attribute(thread, self, "__module__"_name, calling_module(thread)));
  return self;
}

using Flag = std::optional<bool>;

Status set_variance(Thread& thread, TypeParameter& self, Flag covariant, Flag contravariant,
                    Flag infers) {
  self.is_covariant = covariant.value_or(false);
  self.is_contravariant = contravariant.value_or(false);
  self.infers_variance = infers.value_or(false);
  if (self.is_covariant && self.is_contravariant) {
    return raise(thread, ValueError, "Bivariant types are not supported.");
  }
  if (self.infers_variance && (self.is_covariant || self.is_contravariant)) {
    return raise(thread, ValueError, "Variance cannot be specified with infer_variance.");
  }
  return Ok;
}

Ref check_bound(Thread& thread, Value bound) {
  return call_typing(thread, "_type_check"_name, {bound, "Bound must be a type."_name});
}

Ref make_variable(Thread& thread, Value /*cls*/, Value name, Value bound, Value default_value,
                  Flag covariant, Flag contravariant, Flag infers, Arguments constraints) {
  RefTo<TypeVariable> self =
      KR_TRY(construct<TypeVariable>(thread, "typevar", name, default_value));
  KR_TRY(set_variance(thread, *self, covariant, contravariant, infers));
  if (!bound.is_absent_or_none()) {
    self->bound.value = KR_TRY(check_bound(thread, bound));
  }
  if (constraints.size() == 1) {
    return raise(thread, TypeError, "A single constraint is not allowed");
  }
  if (!constraints.empty()) {
    if (self->bound.value) {
      return raise(thread, TypeError, "Constraints cannot be combined with bound=...");
    }
    self->constraints.value = KR_TRY(make_tuple(thread, constraints));
  }
  return self;
}

Ref make_specification(Thread& thread, Value /*cls*/, Value name, Value bound, Value default_value,
                       Flag covariant, Flag contravariant, Flag infers) {
  auto self = KR_TRY(construct<ParameterSpecification>(thread, "paramspec", name, default_value));
  KR_TRY(set_variance(thread, *self, covariant, contravariant, infers));
  if (!bound.is_absent_or_none()) {
    self->bound.value = KR_TRY(check_bound(thread, bound));
  }
  return self;
}

Ref default_of(Thread& thread, TypeParameter& self) {
  return self.default_value.get(thread, no_default_value);
}

// Fills in the variable's default, if the arguments end just before it.
Ref prepare_substitution(Thread& thread, TypeParameter& self, Value alias, Value arguments) {
  const Ref parameters = KR_TRY(get_attribute(thread, alias, "__parameters__"_name));
  const Ref found = KR_TRY(call_method(thread, "index"_name, {parameters, self}));
  const int64_t index = KR_TRY(to_int64(thread, found));
  const int64_t count = KR_TRY(length_of(thread, arguments));
  if (index < count) {
    return arguments;
  }
  if (const Ref fallback = KR_TRY(default_of(thread, self));
      index == count && fallback != no_default_value) {
    return binary_operation(thread, KR_ADD, arguments, KR_TRY(make_tuple(thread, {fallback})));
  }
  return raise(thread, TypeError, "Too few arguments for {}; actual {}, expected at least {}",
               alias, count, index + 1);
}

template <detail::Literal kFunction>
Ref delegate(Thread& thread, Arguments arguments) {
  return call_typing(thread, operator""_name<kFunction>(), arguments);
}

void forbid_as_base(const TypeBuilder& type) {
  type.attribute("__module__", "typing"_name);
  type.special("__mro_entries__(self, bases, /)", [](Thread& thread, Value self) -> Status {
    return raise(thread, TypeError, "Cannot subclass an instance of {}", class_of(self).name);
  });
}

template <class T>
TypeBuilder define_parameter(Thread& thread, const char* name, const char* doc) {
  const TypeBuilder type = define_type<T>(thread, name, doc, KR_TYPE_WEAKLY_REFERABLE);
  forbid_as_base(type);
  type.special("__reduce__(self, /)", [](TypeParameter& self) { return self.name; });
  type.property("__name__", nullptr, [](TypeParameter& self) { return self.name; });
  type.property("__default__", nullptr, named<default_of>);
  type.property("evaluate_default", nullptr, [](Thread& thread, TypeParameter& self) {
    return self.default_value.evaluator(thread);
  });
  type.method("has_default(self, /)", "Return whether there is a default.",
              [](TypeParameter& self) {
                const Lazy& given = self.default_value;
                return given.function || (given.value && given.value != no_default_value);
              });
  return type;
}

void define_variance(const TypeBuilder& type) {
  type.binary_operator<make_checked_union>("__or__(self, value, /)", "__ror__(self, value, /)");
  type.special("__repr__(self, /)", [](Thread& thread, TypeParameter& self) {
    const char* mark = self.is_covariant ? "+" : (self.is_contravariant ? "-" : "~");
    return format(thread, "{}{}", self.infers_variance ? "" : mark, self.name);
  });
  type.property("__bound__", nullptr,
                [](Thread& thread, TypeParameter& self) { return self.bound.get(thread, None); });
  type.property("__covariant__", nullptr, [](TypeParameter& self) { return self.is_covariant; });
  type.property("__contravariant__", nullptr,
                [](TypeParameter& self) { return self.is_contravariant; });
  type.property("__infer_variance__", nullptr,
                [](TypeParameter& self) { return self.infers_variance; });
}

void define_variable(Thread& thread) {
  const TypeBuilder type =
      define_parameter<TypeVariable>(thread, "typing.TypeVar", "Stands for a type.");
  define_variance(type);
  type.constructor(
      "__new__(cls, /, name, *constraints, bound=None, default=typing.NoDefault, covariant=False, "
      "contravariant=False, infer_variance=False)",
      named<make_variable>);
  type.special("__typing_subst__(self, arg, /)", named<delegate<"_typevar_subst">>);
  type.special("__typing_prepare_subst__(self, alias, args, /)", named<prepare_substitution>);
  type.property("__constraints__", nullptr, [](Thread& thread, TypeParameter& self) {
    return self.constraints.get(thread, world().empty_tuple);
  });
  type.property("evaluate_bound", nullptr,
                [](Thread& thread, TypeParameter& self) { return self.bound.evaluator(thread); });
  type.property("evaluate_constraints", nullptr, [](Thread& thread, TypeParameter& self) {
    return self.constraints.evaluator(thread);
  });
}

template <class T>
Ref make_part(Thread& thread, Value origin) {
  RefTo<T> part = KR_TRY(allocate<T>(thread));
  part->origin = origin;
  return part;
}

template <class T>
void define_part(Thread& thread, const char* name, const char* doc) {
  const TypeBuilder type = define_type<T>(thread, name, doc, KR_TYPE_WEAKLY_REFERABLE);
  forbid_as_base(type);
  type.constructor("__new__(cls, /, origin)", [](Thread& thread, Value /*cls*/, Value origin) {
    return make_part<T>(thread, origin);
  });
  type.property("__origin__", nullptr, [](T& self) { return self.origin; });
  type.attribute("__hash__", None);
  type.special("__eq__(self, value, /)", [](Thread& thread, T& self, Value other) {
    return is_native<T>(other) ? compare(thread, KR_EQUAL, self.origin, other.as<T>().origin)
                               : Ref(NotImplemented);
  });
  type.special("__repr__(self, /)", [](Thread& thread, T& self) {
    const char* suffix = std::is_same_v<T, KeywordPart> ? "kwargs" : "args";
    const Value origin = self.origin;
    return is_native<ParameterSpecification>(origin)
               ? format(thread, "{}.{}", origin.as<TypeParameter>().name, suffix)
               : format(thread, "{!r}.{}", origin, suffix);
  });
}

void define_specification(Thread& thread) {
  define_part<PositionalPart>(thread, "typing.ParamSpecArgs", "The `*args` of a ParamSpec.");
  define_part<KeywordPart>(thread, "typing.ParamSpecKwargs", "The `**kwargs` of a ParamSpec.");
  const TypeBuilder type = define_parameter<ParameterSpecification>(
      thread, "typing.ParamSpec", "Stands for a function's parameters.");
  define_variance(type);
  type.constructor(
      "__new__(cls, /, name, *, bound=None, default=typing.NoDefault, covariant=False, "
      "contravariant=False, infer_variance=False)",
      named<make_specification>);
  type.special("__typing_subst__(self, arg, /)", named<delegate<"_paramspec_subst">>);
  type.special("__typing_prepare_subst__(self, alias, args, /)",
               named<delegate<"_paramspec_prepare_subst">>);
  type.property("args", "The positional parameters.", named<make_part<PositionalPart>>);
  type.property("kwargs", "The keyword parameters.", named<make_part<KeywordPart>>);
}

void define_variable_tuple(Thread& thread) {
  const TypeBuilder type = define_parameter<TypeVariableTuple>(thread, "typing.TypeVarTuple",
                                                               "Stands for any number of types.");
  type.constructor("__new__(cls, /, name, *, default=typing.NoDefault)",
                   [](Thread& thread, Value /*cls*/, Value name, Value default_value) {
                     return construct<TypeVariableTuple>(thread, "typevartuple", name,
                                                         default_value);
                   });
  type.special("__repr__(self, /)", [](TypeParameter& self) { return self.name; });
  type.special("__iter__(self, /)", [](Thread& thread, Value self) -> Ref {
    return get_iterator(thread, KR_TRY(make_tuple(thread, {KR_TRY(unpack(thread, self))})));
  });
  type.special("__typing_subst__(self, arg, /)", [](Thread& thread) -> Status {
    return raise(thread, TypeError, "Substitution of bare TypeVarTuple is not supported");
  });
  type.special("__typing_prepare_subst__(self, alias, args, /)",
               named<delegate<"_typevartuple_prepare_subst">>);
}

}  // namespace

Value no_default() {
  return no_default_value;
}

void publish_type_parameters(const Builder& module) {
  module.attribute("TypeVar", Value(builtin<TypeVariable>()));
  module.attribute("TypeVarTuple", Value(builtin<TypeVariableTuple>()));
  module.attribute("ParamSpec", Value(builtin<ParameterSpecification>()));
  module.attribute("ParamSpecArgs", Value(builtin<PositionalPart>()));
  module.attribute("ParamSpecKwargs", Value(builtin<KeywordPart>()));
  module.attribute("NoDefault", no_default_value);
}

KR_AT_BOOT(thread) {
  define_variable(thread);
  define_specification(thread);
  define_variable_tuple(thread);
  const TypeBuilder type =
      define_type<NoDefaultType>(thread, "NoDefaultType", "The type of typing.NoDefault.");
  type.constructor("__new__(cls, /)", named<no_default>);
  type.special("__repr__(self, /)", [] { return "typing.NoDefault"_name; });
  type.special("__reduce__(self, /)", [] { return "NoDefault"_name; });
  no_default_value = allocate<NoDefaultType>(thread).leak();
}

}  // namespace krait

// Binding a C++ class. Each function returns the builder, so the calls can be chained. Where one
// takes `extras`, those are a docstring and the options of options.h.
#pragma once

#include <krait/extension/construction.h>
#include <krait/extension/enums.h>
#include <krait/extension/operators.h>

namespace krait {
namespace detail {

template <class T, class... Relatives>
struct OverriderAmong {
  using Type = void;
};

template <class T, class First, class... Rest>
struct OverriderAmong<T, First, Rest...> {
  using Type = std::conditional_t<std::derived_from<First, T>, First,
                                  typename OverriderAmong<T, Rest...>::Type>;
};

// A base, and how pointers go up to it and come down from it. The record is null for an overrider.
struct Inheritance {
  Relative base;
  void* (*downcast)(void* base);
};

template <class T, class Other>
constexpr Inheritance inheritance_from() {
  if constexpr (std::derived_from<Other, T>) {
    static_assert(std::derived_from<Other, Overrider<T>>,
                  "an overrider derives from krait::Overrider<T>");
    return {};
  } else {
    static_assert(std::derived_from<T, Other>,
                  "after the class come its public bases, and its overrider");
    const auto up = [](void* object) -> void* {
      return static_cast<Other*>(static_cast<T*>(object));
    };
    const auto down = []([[maybe_unused]] void* base) -> void* {
      if constexpr (std::is_polymorphic_v<Other>) {
        return dynamic_cast<T*>(static_cast<Other*>(base));
      }
      return nullptr;
    };
    return {{&record_of<Other>, up}, down};
  }
}

// What is allocated here lasts as long as the type, which is for good.
inline void make_class(const Scope& scope, ClassRecord& record, KrTypeSpec spec,
                       std::initializer_list<Inheritance> inheritances) {
  Thread& thread = *current_thread();
  std::vector<Relative> bases;
  std::vector<Value> types;
  for (const Inheritance& each : inheritances) {
    if (each.base.record != nullptr) {
      types.push_back(type_of_class(*each.base.record));
      bases.push_back(each.base);
    }
  }
  if (types.empty()) {
    types.push_back(make_root_type(thread));
  }
  const Ref tuple = or_throw(thread, krait::make_tuple(thread, types));
  spec.bases = tuple;
  spec.name = (new std::string(scope.module_name() + "." + spec.name))->c_str();
  spec.doc = spec.doc != nullptr ? (new std::string(spec.doc))->c_str() : nullptr;
  record.type = or_throw(thread, Ref(make_type(thread, &spec)));
  record.bases = *new std::vector(std::move(bases));
  registry().bound_types.push_back(&record.type);
  for (const Inheritance& each : inheritances) {
    if (each.base.record != nullptr) {
      registry().derived.emplace(each.base.record, Relative{&record, each.downcast});
    }
  }
}

}  // namespace detail

// `Relatives` are T's bound bases, and its overrider if it has one.
template <class T, class... Relatives>
class ClassBuilder {
  static_assert(detail::BoundClass<T>,
                "this type is converted by a krait::Cast, so it cannot also be a class");

 public:
  template <class Lend>
  ClassBuilder(const detail::Scope& module, const char* name, const char* doc, Lend /*lend*/)
      : module_(module.module()) {
    detail::provide_binding<T>();
    detail::ClassRecord& record = detail::record_of<T>;
    if (!record.type) {
      KrTypeSpec spec{sizeof spec, KR_TYPE_SUBCLASSABLE, name, doc};
      if constexpr (detail::Lends<T, Lend>) {
        detail::add_lending<T, Lend>(spec);
      }
      detail::make_class(module, record, spec, {detail::inheritance_from<T, Relatives>()...});
      if constexpr (requires(T & object, Visitor & visit) { object.traverse(visit); }) {
        traverse([](T& object, Visitor& visit) { object.traverse(visit); });
      }
    }
    module.add_attribute(name, type());
  }

  Value type() const { return detail::record_of<T>.type; }

  // The constructor that takes these types: `init<"__init__(self, x, y=0)", double, double>()`.
  // Without one, Python code cannot make instances.
  template <detail::Literal kSignature, class... Parameters>
  const ClassBuilder& init(detail::Extra auto... extras) const {
    const auto initialize = [](Value self, Parameters... arguments) {
      Construction::template from_arguments<Parameters...>(self,
                                                           std::forward<Parameters>(arguments)...);
    };
    return add_constructor<kSignature>(initialize, extras...);
  }

  // A constructor from a function that returns a T, or a smart pointer to one.
  template <detail::Literal kSignature, class Factory>
  const ClassBuilder& init_by(Factory factory, detail::Extra auto... extras) const {
    const auto adapt = [&]<class... Parameters>(detail::ParameterList<Parameters...>) {
      return [factory](Value self, Parameters... arguments) mutable {
        Construction::from_factory(self,
                                   [&] { return factory(std::forward<Parameters>(arguments)...); });
      };
    };
    return add_constructor<kSignature>(adapt(decltype(detail::parameters_for(factory))()),
                                       extras...);
  }

  // A method: a member function, or a callable that takes the object first.
  template <detail::Literal kSignature, class Callable>
  const ClassBuilder& def(Callable callable, detail::Extra auto... extras) const {
    return add<kSignature>(KR_ROLE_METHOD, std::move(callable), extras...);
  }

  template <detail::Literal kSignature, class Callable>
  const ClassBuilder& def_static(Callable callable, detail::Extra auto... extras) const {
    // A base that Python knows can be taken as it is.
    using Receiver = std::conditional_t<(std::derived_from<T, Relatives> || ...), void, T>;
    return add<kSignature, Receiver>(KR_ROLE_FUNCTION, std::move(callable), extras...);
  }

  // A property that can only be read. The getter may also be a data member.
  template <detail::Literal kName, class Getter>
  const ClassBuilder& property(Getter getter, detail::Extra auto... extras) const {
    if constexpr (std::is_member_object_pointer_v<Getter>) {
      return add_member<kName>(getter, extras...);
    } else {
      return add<kName>(KR_ROLE_GETTER, std::move(getter), extras...);
    }
  }

  // `keeps_arguments` is for the setter, and the other options are for the getter.
  template <detail::Literal kName, class Getter, class Setter, detail::Extra... Extras>
  requires(!detail::Extra<Setter>) const ClassBuilder& property(Getter getter, Setter setter,
                                                                Extras... extras) const {
    constexpr unsigned kKeeps = detail::kOptionsIn<Extras...> & detail::kKeepsArguments;
    property<kName>(std::move(getter), extras...);
    scope().add_function(detail::make_binding<kName, T, kKeeps>(std::move(setter)), KR_ROLE_SETTER,
                         nullptr);
    return *this;
  }

  // A data member that can be read and assigned. One of a bound class is read as a reference.
  template <detail::Literal kName, class Field, class Class>
  const ClassBuilder& field(Field Class::*member, detail::Extra auto... extras) const {
    static_assert(!detail::kIsUniquePointer<Field>,
                  "assigning a std::unique_ptr would leave references to its old object dangling. "
                  "Bind it as a `property`, which can only be read");
    static_assert(
        std::is_swappable_v<Field> && !std::is_array_v<Field>,
        "this member cannot be assigned. Bind it as a `property`, which can only be read; "
        "for a C array, with a lambda that returns a container");
    const auto assign = [member](T& self, Field value) { std::swap(self.*member, value); };
    if constexpr (std::is_pointer_v<Field> || std::is_same_v<Field, std::string_view>) {
      return property<kName>(member, assign, extras..., keeps_arguments);
    } else if constexpr (requires(Field function) { function.target_type(); }) {
      // An empty std::function is read as None, so None may be assigned.
      const auto assign_or_clear = [assign](T& self, std::optional<Field> function) {
        assign(self, std::move(function).value_or(nullptr));
      };
      return property<kName>(member, assign_or_clear, extras...);
    } else {
      return property<kName>(member, assign, extras...);
    }
  }

  template <class Constant>
  const ClassBuilder& constant(const char* name, Constant&& value) const {
    scope().add_attribute(name, Any::from(std::forward<Constant>(value)));
    return *this;
  }

  template <class E>
  const ClassBuilder& add_enum(const char* name, detail::Enumerators<E> enumerators,
                               const char* doc = nullptr) const {
    detail::add_enum<E>(scope(), name, enumerators, doc);
    return *this;
  }

  // Whichever arithmetic and comparisons C++ has between T and T, or T and one of `Others`.
  template <class... Others>
  const ClassBuilder& operators() const {
    arithmetic<"__add__(self, other)", "__radd__(self, other)", std::plus<>, Others...>();
    arithmetic<"__sub__(self, other)", "__rsub__(self, other)", std::minus<>, Others...>();
    arithmetic<"__mul__(self, other)", "__rmul__(self, other)", std::multiplies<>, Others...>();
    arithmetic<"__truediv__(self, other)", "__rtruediv__(self, other)", std::divides<>,
               Others...>();
    arithmetic<"__mod__(self, other)", "__rmod__(self, other)", std::modulus<>, Others...>();
    arithmetic<"__and__(self, other)", "__rand__(self, other)", std::bit_and<>, Others...>();
    arithmetic<"__or__(self, other)", "__ror__(self, other)", std::bit_or<>, Others...>();
    arithmetic<"__xor__(self, other)", "__rxor__(self, other)", std::bit_xor<>, Others...>();
    binary<"__eq__(self, other)", std::equal_to<>, T, Others...>();
    binary<"__ne__(self, other)", std::not_equal_to<>, T, Others...>();
    binary<"__lt__(self, other)", std::less<>, T, Others...>();
    binary<"__le__(self, other)", std::less_equal<>, T, Others...>();
    binary<"__gt__(self, other)", std::greater<>, T, Others...>();
    binary<"__ge__(self, other)", std::greater_equal<>, T, Others...>();
    if constexpr (std::is_invocable_v<std::negate<>, const T&>) {
      constexpr auto kDescribe =
          detail::annotation_if_bound<std::invoke_result_t<std::negate<>, const T&>>;
      def<"__neg__(self)">(
          [](const T& self) { return detail::Described<kDescribe>(Any::from(-self)); });
    }
    if (scope().find("__hash__").is_none()) {
      if constexpr (std::is_default_constructible_v<std::hash<T>>) {
        def<"__hash__(self)">([](const T& self) { return std::hash<T>()(self); });
      } else if constexpr (std::is_invocable_v<std::equal_to<>, const T&, const T&>) {
        constant("__hash__", None);
      }
    }
    return *this;
  }

  // `__iter__`, from `begin()` and `end()`. Items are copies, unless the option says otherwise.
  template <unsigned kOptions = 0>
  const ClassBuilder& iterable(detail::Options<kOptions> /*option*/ = {}) const {
    return def<"__iter__(self)">(detail::Iterate<T, kOptions>());
  }

  // For `pickle` and `copy`. `save` gives a state that Python can pickle, and `restore` is a
  // factory that takes one.
  template <class Save, class Restore>
  const ClassBuilder& pickle(Save save, Restore restore) const {
    const auto add_restore = [&]<class State>(detail::ParameterList<State>) {
      def<"__setstate__(self, state)">([restore](Value self, const std::pair<Any, Any>& state) {
        Construction::from_factory(self,
                                   [&] { return restore(state.first.to<std::decay_t<State>>()); });
        detail::restore_attributes(self, state.second);
      });
    };
    add_restore(decltype(detail::parameters_for(restore))());
    def<"__getstate__(self)">([save](const Any& self) {
      detail::check_not_derived(self, detail::record_of<T>);
      return detail::reduce_instance(self, Any::from(std::invoke(save, self.to<const T&>())));
    });
    return def<"__reduce__(self)">([](const Any& self) {
      return std::tuple(import("copyreg").attribute("__newobj__"), std::tuple(type_of(self)),
                        self.attribute("__getstate__")());
    });
  }

  // In place of a method `traverse`, for a class that cannot be given one.
  template <class Traverse>
  const ClassBuilder& traverse(Traverse /*traverse*/) const {
    static_assert(std::is_empty_v<Traverse>, "this takes a lambda without captures");
    detail::record_of<T>.traverse = [](void* object, Visitor& visit) {
      Traverse()(*static_cast<T*>(object), visit);
    };
    return *this;
  }

 private:
  using Construction =
      detail::Construction<T, typename detail::OverriderAmong<T, Relatives...>::Type>;

  detail::Scope scope() const { return {module_, type()}; }

  template <detail::Literal kSignature, class Receiver = T, class Callable, class... Extras>
  const ClassBuilder& add(KrFunctionRole role, Callable callable, Extras... extras) const {
    constexpr unsigned kOptions = detail::kOptionsIn<Extras...>;
    scope().add_function(
        detail::make_binding<kSignature, T, kOptions, Receiver>(std::move(callable)), role,
        detail::doc_in(extras...));
    return *this;
  }

  template <detail::Literal kSignature, class Callable, class... Extras>
  const ClassBuilder& add_constructor(Callable callable, Extras... extras) const {
    static_assert(std::string_view(kSignature.text).starts_with("__init__(self"));
    static_assert((detail::kOptionsIn<Extras...> & ~detail::kKeepsArguments) == 0,
                  "the only option of a constructor is krait::keeps_arguments");
    return def<kSignature>(std::move(callable), extras...);
  }

  // Reading a member changes nothing, though what is read may then be changed.
  template <detail::Literal kName, class Field, class Class, class... Extras>
  const ClassBuilder& add_member(Field Class::*member, Extras... extras) const {
    using Plain = std::remove_const_t<Field>;
    constexpr bool kIsOwnerKnown = (detail::kOptionsIn<Extras...> & ~detail::kKeepsArguments) != 0;
    if constexpr (kIsOwnerKnown) {
      return add<kName>(KR_ROLE_GETTER, member, extras...);
    } else if constexpr (detail::PointerToBound<Plain> || detail::kIsUniquePointer<Plain>) {
      static_assert(kIsOwnerKnown,
                    "C++ could destroy what this member points to while Python refers to it. "
                    "Hold it in a std::shared_ptr, or bind a getter that returns a copy; or, if "
                    "that cannot happen, add krait::returns_part");
      return *this;
    } else if constexpr (detail::BoundClass<Plain>) {
      const auto read = [member](const T& self) -> Field& { return const_cast<T&>(self).*member; };
      return add<kName>(KR_ROLE_GETTER, read, detail::Options<detail::kReturnsMember>(), extras...);
    } else {
      return add<kName>(KR_ROLE_GETTER, member, detail::Options<detail::kCopiesMember>(),
                        extras...);
    }
  }

  template <detail::Literal kSignature, detail::Literal kReflected, class Operation,
            class... Others>
  void arithmetic() const {
    binary<kSignature, Operation, T, Others...>();
    binary<kReflected, detail::Reflected<Operation>, Others...>();
  }

  template <detail::Literal kSignature, class Operation, class... Operands>
  void binary() const {
    using Operator = detail::BinaryOperator<T, Operation, Operands...>;
    if constexpr (Operator::kExists) {
      def<kSignature>(Operator());
    }
  }

  Value module_;
};

}  // namespace krait

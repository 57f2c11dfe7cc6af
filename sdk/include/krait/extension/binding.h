// Makes a closure of any C++ callable, given its Python signature. It is called as the functions of
// a KRAIT_MODULE are, through `enter` in bind.h, but converts by Cast.
#pragma once

#include <krait/extension/options.h>
#include <krait/extension/overrides.h>
#include <krait/extension/pointers.h>
#include <krait/extension/scope.h>

namespace krait::detail {

// ---- What a callable takes ----

template <class R, class... Parameters>
ParameterList<Parameters...> parameters_for(R (*)(Parameters...));
template <class R, class Class, class... Parameters>
ParameterList<Class&, Parameters...> parameters_for(R (Class::*)(Parameters...));
template <class R, class Class, class... Parameters>
ParameterList<Class&, Parameters...> parameters_for(R (Class::*)(Parameters...) &);
template <class R, class Class, class... Parameters>
ParameterList<const Class&, Parameters...> parameters_for(R (Class::*)(Parameters...) const);
template <class R, class Class, class... Parameters>
ParameterList<const Class&, Parameters...> parameters_for(R (Class::*)(Parameters...) const&);
template <class Field, class Class>
requires std::is_object_v<Field> ParameterList<const Class&> parameters_for(Field Class::*);

template <class First, class... Rest>
ParameterList<Rest...> without_first(ParameterList<First, Rest...>);
template <class Lambda>
decltype(without_first(parameters_for(&Lambda::operator()))) parameters_for(const Lambda&);

// A method may be inherited from a base that Python knows nothing of.
template <class Owner, class Parameter>
using AsOwner = std::conditional_t<
    std::is_base_of_v<std::remove_cvref_t<Parameter>, Owner>,
    std::add_lvalue_reference_t<std::conditional_t<
        std::is_same_v<Parameter, std::remove_cvref_t<Parameter>&>, Owner, const Owner>>,
    Parameter>;

template <class Owner, class First, class... Rest>
ParameterList<AsOwner<Owner, First>, Rest...> with_owner(ParameterList<First, Rest...>);
template <class Owner>
ParameterList<> with_owner(ParameterList<>);

template <class Parameter>
concept TakesOneValue = !std::is_same_v<Parameter, Thread&> &&
                        !std::is_same_v<std::remove_cvref_t<Parameter>, Arguments>;

template <class Parameter>
constexpr ParameterType type_of_parameter() {
  if constexpr (TakesOneValue<Parameter>) {
    using Plain = std::decay_t<Parameter>;
    return {&typeid(Plain), cost_of<Plain>, annotation_of<Plain>};
  } else {
    return {};
  }
}

// ---- Arguments ----

template <class T>
std::string name_of() {
  return Cast<T>::name();
}

template <class Parameter>
class ConvertedValue {
 public:
  KR_ALWAYS_INLINE bool load(Thread& thread, Value value) {
    auto converted = CastOf<Parameter>::from_python(thread, value);
    if (converted) [[likely]] {
      stored_.emplace(*std::move(converted));
    }
    return stored_.has_value();
  }
  KR_ALWAYS_INLINE decltype(auto) get() { return std::forward<Parameter>(*stored_); }

 private:
  decltype(CastOf<Parameter>::from_python(std::declval<Thread&>(), Value())) stored_;
};

// Where an argument lies during the call.
template <class Parameter, class = void>
struct SlotFor {
  using Type = ConvertedValue<Parameter>;
};

template <class Parameter>
struct SlotFor<Parameter, std::void_t<typename CastOf<Parameter>::template Slot<Parameter>>> {
  using Type = typename CastOf<Parameter>::template Slot<Parameter>;
};

// ---- Results ----

template <class R>
struct Outcome {
  using Type = R;
};
template <>
struct Outcome<Status> {
  using Type = void;
};
template <class T>
struct Outcome<Result<T>> {
  using Type = T;
};

// For a result whose binding says who owns it. `parent` may be null.
template <unsigned kOptions, class R>
Ref refer_to_result(Thread& thread, R&& result, Value parent) {
  using Plain = std::remove_cvref_t<R>;
  if constexpr (PointerToBound<Plain> && (kOptions & kReturnsOwned) != 0) {
    return make_value(thread, std::unique_ptr<std::remove_pointer_t<Plain>>(result));
  } else if constexpr (PointerToBound<Plain> || kIsUniquePointer<Plain>) {
    static_assert(std::is_pointer_v<Plain> || std::is_lvalue_reference_v<R>,
                  "a std::unique_ptr that is returned by value needs no option");
    return result ? refer_to_result<kOptions>(thread, *result, parent) : Ref(None);
  } else if constexpr (BoundClass<Plain>) {
    static_assert(std::is_lvalue_reference_v<R> && (kOptions & kReturnsOwned) == 0,
                  "this option does not suit this result. For a value that points into the "
                  "arguments, use krait::result_keeps_arguments");
    const bool is_const = std::is_const_v<std::remove_reference_t<R>> ||
                          ((kOptions & kReturnsMember) != 0 && parent.as<Instance>().is_const);
    return refer_to(thread, locate<Plain>(result), is_const, parent);
  } else {
    static_assert(
        Collection<Plain> && !Mapping<Plain>,
        "this option is for a pointer or a reference to a bound class, or a container of them");
    using Item = std::remove_cvref_t<decltype(*result.begin())>;
    static_assert(std::is_lvalue_reference_v<R> || std::is_pointer_v<Item>,
                  "the items of this container would be gone with it");
    Ref list = or_throw(thread, make_list(thread, {}));
    for (auto& item : result) {
      or_throw(thread, list_append(thread, list, refer_to_result<kOptions>(thread, item, parent)));
    }
    return list;
  }
}

// Converts a data member that is read as a copy. A change to a bound object in it would not reach
// the member, so each is const. What a smart pointer or an Any refers to is no copy.
struct CopyMember {
  template <class T>
  Ref operator()(Thread& thread, const T& member) const {
    if constexpr (requires { CastOf<const T&>::to_python(thread, member, *this); }) {
      return CastOf<const T&>::to_python(thread, member, *this);
    } else {
      Ref copy = make_value(thread, member);
      if constexpr (BoundClass<T>) {
        copy.as<Instance>().is_copy_of_member = true;
        copy.as<Instance>().set_const(true);
      }
      return copy;
    }
  }
};

// Has the object of `keeper`, which must be an instance or None, keep the values alive.
inline void keep_alive(Value keeper, Items values) {
  Instance* const instance = instance_in(keeper);
  if (instance == nullptr && !keeper.is_none()) {
    throw PythonError(TypeError, "only an instance of a bound class can keep arguments alive");
  }
  for (const Value value : instance != nullptr ? values : Items()) {
    instance->keep(value);
  }
}

struct Nothing {
  explicit Nothing(auto&&... /*unused*/) {}
};

// ---- Calls ----

// `Owner` is the bound class, or void. A property's signature is its name alone.
template <Literal kText, class Owner, unsigned kOptions, class Callable, class Parameters>
class Binding;

template <Literal kText, class Owner, unsigned kOptions, class Callable, class... Parameters>
class Binding<kText, Owner, kOptions, Callable, ParameterList<Parameters...>> final
    : public Overload {
  using R = std::invoke_result_t<Callable&, Parameters...>;

 public:
  explicit Binding(Callable callable)
      : Overload(kText.text, entry, {type_of_parameter<Parameters>()...}, annotate_result),
        callable_(std::move(callable)) {}

  template <size_t kIndex, class Parameter>
  using Slot = typename SlotFor<Parameter>::Type;

  // An operator that is to give NotImplemented fails with no exception.
  template <size_t kIndex, class Parameter>
  KR_ALWAYS_INLINE Status load(Thread& thread, const Arguments& given,
                               Slot<kIndex, Parameter>& slot) const {
    const Value value = argument<kIndex>(given);
    if (kIsProperty && value.is_absent()) {
      return raise(thread, AttributeError, "{} cannot be deleted", kText.text);
    }
    try {
      if (slot.load(thread, value)) [[likely]] {
        return Ok;
      }
    } catch (const CastError& error) {
      return blame(thread, kIndex, error);
    }
    return kIsOperator ? Error{}
                       : blame_type(thread, kIndex, name_of<std::decay_t<Parameter>>,
                                    argument<kIndex>(given));
  }

  template <size_t kIndex, class Parameter>
  KR_ALWAYS_INLINE static decltype(auto) get(Slot<kIndex, Parameter>& slot) {
    return slot.get();
  }

  template <class... Done>
  KR_ALWAYS_INLINE Ref finish(Thread& thread, const Arguments& given, Done&&... done) {
    if constexpr (has(kKeepsArguments)) {  // first, since the call may store one and then throw
      keep_alive(given[0], given.from(1));
    }
    Ref result = convert_result(thread, given, [&]() -> R {
      const std::conditional_t<kMayBeOverridden, DirectCall, Nothing> direct(overrider_in(given),
                                                                             signature.name);
      const std::conditional_t<has(kReleasesGil), WithoutGil, Nothing> unlocked{};
      return std::invoke(callable_, std::forward<Done>(done)...);
    });
    if (has(kResultKeepsArguments) && result) {
      keep_alive(result, given);
    }
    return result;
  }

 private:
  using Plain = std::remove_cvref_t<R>;

  static constexpr bool has(unsigned options) { return (kOptions & options) != 0; }

  static constexpr Signature kSignature{kText.text};
  static constexpr bool kIsProperty = kSignature.is_property();
  static constexpr bool kIsOperator = kSignature.is_binary_operator();
  static constexpr bool kMayBeOverridden = std::is_polymorphic_v<Owner>;
  static constexpr size_t kThreadCount = (size_t{std::is_same_v<Parameters, Thread&>} + ... + 0);
  // As `operator+=` and chained setters do.
  static constexpr bool kMayReturnSelf =
      std::is_lvalue_reference_v<R> && std::is_base_of_v<Plain, Owner>;

  static_assert(kSignature.is_plain, "write a parameter as `name` or as `name=default`");
  static_assert(kIsProperty || kSignature.count + kSignature.takes_rest() + kThreadCount ==
                                   sizeof...(Parameters),
                "the signature needs one name for each C++ parameter, `self` included");
  static_assert(!has(kReturnsPart | kKeepsArguments) || kIsProperty ||
                    (kSignature.count != 0 && kSignature.named[0].default_value.empty()),
                "this option needs a first parameter that has no default");
  static_assert(!has(kReleasesGil) || ((!std::derived_from<Parameters, Ref> &&
                                        !std::is_same_v<Parameters, Buffer>)&&...),
                "without the GIL, take an Any or a Buffer by reference");

  static KrValue entry(KrThread* thread, const KrValue* values, size_t count, KrValue keywords,
                       const KrClosure* closure) noexcept {
    auto& self = static_cast<Binding&>(*static_cast<Overload*>(closure->data));
    const Value result =
        enter<ParameterList<Parameters...>>(self, *thread, {values, count, keywords});
    return kIsOperator && !result && !is_raising(*thread) ? NotImplemented : result;
  }

  template <size_t kIndex>
  KR_ALWAYS_INLINE Value argument(const Arguments& given) const {
    constexpr bool kIsOptional = !kSignature.named[kIndex].default_value.empty();
    const bool is_omitted = kIsOptional && (kIndex >= given.size() || given[kIndex].is_absent());
    return is_omitted ? Value(defaults[kIndex]) : given[kIndex];
  }

  static std::string annotate_result(Flow flow) {
    if constexpr (kMayReturnSelf && !std::is_same_v<Plain, Owner>) {
      return "typing.Self";
    } else {
      return annotation_of<typename Outcome<std::remove_cv_t<R>>::Type>(flow);
    }
  }

  KR_ALWAYS_INLINE const OverriderLink* overrider_in(const Arguments& given) const {
    return kMayBeOverridden && role != KR_ROLE_FUNCTION ? given[0].as<Instance>().overrider()
                                                        : nullptr;
  }

  template <class Run>
  KR_ALWAYS_INLINE static Ref convert_result(Thread& thread, const Arguments& given, Run run) {
    if constexpr (std::is_void_v<R>) {
      run();
      return None;
    } else if constexpr (has(kReturnsPart | kReturnsMember)) {
      if (instance_in(given[0]) == nullptr) {
        return raise(thread, TypeError, "the first argument of {} cannot own its result",
                     kText.text);
      }
      return refer_to_result<kOptions>(thread, run(), given[0]);
    } else if constexpr (has(kReturnsStatic | kReturnsOwned)) {
      return refer_to_result<kOptions>(thread, run(), Value());
    } else if constexpr (std::is_same_v<Plain, Status>) {
      return run().ok() ? Ref(None) : Ref();
    } else if constexpr (!std::is_same_v<typename Outcome<Plain>::Type, Plain>) {
      return make_value(thread, KR_TRY(run()));
    } else if constexpr (std::derived_from<Plain, Value>) {
      const Value result = Ref(run()).leak();
      return Ref::adopt(result || is_raising(thread) ? result : None);
    } else if constexpr (kMayReturnSelf) {
      return self_or_copy(thread, given, run());
    } else if constexpr (BoundClass<Plain> && !std::is_reference_v<R> &&
                         !std::is_move_constructible_v<Plain>) {
      return Cast<Plain>::make(thread, [&]() -> Plain { return run(); });
    } else if constexpr (has(kCopiesMember)) {
      return CopyMember()(thread, run());
    } else {
      return make_value(thread, run());
    }
  }

  static Ref self_or_copy(Thread& thread, const Arguments& given, const auto& result) {
    const Instance* self = given.empty() ? nullptr : instance_in(given[0]);
    const auto* own = self != nullptr && self->is_ready()
                          ? static_cast<const Owner*>(upcast(self->located, record_of<Owner>))
                          : nullptr;
    if (own == std::addressof(result)) {
      return given[0];
    }
    if constexpr (Copyable<Plain>) {
      return make_value(thread, result);
    } else {
      return raise(thread, TypeError,
                   "the result of {} cannot be copied: bind it with krait::returns_part",
                   kText.text);
    }
  }

  Callable callable_;
};

// `Receiver` is the class that a first parameter of one of its bases is taken to mean, or void.
template <Literal kText, class Owner, unsigned kOptions, class Receiver = Owner, class Callable>
std::unique_ptr<Overload> make_binding(Callable callable) {
  using Parameters = decltype(with_owner<Receiver>(parameters_for(callable)));
  // Not by `make_unique`, since a std::unique_ptr for each binding is slow to compile.
  Overload* binding =
      new Binding<kText, Owner, kOptions, Callable, Parameters>(std::move(callable));
  return std::unique_ptr<Overload>(binding);
}

}  // namespace krait::detail
